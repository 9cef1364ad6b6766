#pragma once

// The runtime's older calls, which lie under acl's. See docs/toolkit.md.

#include "isa/host/acl.h"
#include "isa/host/acl_binary.h"

#define RTS_API

#ifdef __cplusplus
extern "C" {
#endif

typedef char char_t;
typedef int32_t rtError_t;
typedef void* rtStream_t;
typedef uint32_t rtMemType_t;
typedef struct rtSmDesc_t rtSmDesc_t;

static const rtError_t RT_ERROR_NONE = 0;

#define RT_MEMORY_DEFAULT 0x0U
#define RT_MEMORY_HBM 0x2U
#define RT_DEV_BINARY_MAGIC_ELF ACL_RT_BINARY_MAGIC_ELF_AICORE
#define RT_DEV_BINARY_MAGIC_ELF_AIVEC ACL_RT_BINARY_MAGIC_ELF_VECTOR_CORE
#define RT_DEV_BINARY_MAGIC_ELF_AICUBE ACL_RT_BINARY_MAGIC_ELF_CUBE_CORE

typedef enum rtMemcpyKind_t {
  RT_MEMCPY_HOST_TO_HOST,
  RT_MEMCPY_HOST_TO_DEVICE,
  RT_MEMCPY_DEVICE_TO_HOST,
  RT_MEMCPY_DEVICE_TO_DEVICE,
} rtMemcpyKind_t;

typedef struct rtDevBinary_t {
  uint32_t magic;
  uint32_t version;
  const void* data;
  uint64_t length;
} rtDevBinary_t;

rtError_t rtSetDevice(int32_t device);
rtError_t rtDeviceReset(int32_t device);
rtError_t rtDeviceSynchronize(void);
rtError_t rtGetDeviceCount(int32_t* count);
rtError_t rtGetDeviceInfo(uint32_t device, int32_t module, int32_t fact, int64_t* value);
rtError_t rtGetSocVersion(char_t* name, uint32_t capacity);
rtError_t rtGetAiCoreCount(uint32_t* count);
rtError_t rtGetC2cCtrlAddr(uint64_t* address, uint32_t* bytes);
// Refused when it is called.
rtError_t rtProfSetProSwitch(void* data, uint32_t bytes);

rtError_t rtStreamCreate(rtStream_t* stream, int32_t priority);
rtError_t rtStreamDestroy(rtStream_t stream);
rtError_t rtStreamSynchronize(rtStream_t stream);
rtError_t rtStreamSynchronizeWithTimeout(rtStream_t stream, int32_t timeout);

rtError_t rtMalloc(void** pointer, uint64_t bytes, rtMemType_t type, uint16_t module);
rtError_t rtFree(void* pointer);
rtError_t rtMemcpy(void* to, uint64_t capacity, const void* from, uint64_t bytes, rtMemcpyKind_t kind);

rtError_t rtDevBinaryRegister(const rtDevBinary_t* binary, void** handle);
rtError_t rtDevBinaryUnRegister(void* handle);
// From now on the address `stub` stands for the binary's kernel of the name `kernel`.
rtError_t rtFunctionRegister(void* handle, const void* stub, const char_t* stub_name, const void* kernel,
                             uint32_t mode);
rtError_t rtKernelLaunch(const void* stub, uint32_t blocks, void* arguments, uint32_t bytes, rtSmDesc_t* l2_control,
                         rtStream_t stream);

#ifdef __cplusplus
}

namespace Adx {
// Prints what a kernel left in its dump buffer. Here that is nothing: its output has been printed as it ran.
void AdumpPrintWorkSpace(const void* buffer, size_t bytes, void* stream, const char* op_type);
}  // namespace Adx
#endif
