#include "isa/host/rt.h"

#include <fmt/core.h>

#include <cstring>

#include "emu/api/current.h"

rtError_t rtSetDevice(int32_t device) { return aclrtSetDevice(device); }

rtError_t rtDeviceReset(int32_t device) { return aclrtResetDevice(device); }

rtError_t rtDeviceSynchronize() { return aclrtSynchronizeDevice(); }

rtError_t rtGetDeviceCount(int32_t* count) { return aclrtGetDeviceCount(reinterpret_cast<uint32_t*>(count)); }

rtError_t rtGetDeviceInfo(uint32_t device, int32_t module, int32_t fact, int64_t* value) {
  constexpr int32_t kAiCores = 4, kVectorCores = 7, kCoreCount = 3;
  if (fact != kCoreCount || (module != kAiCores && module != kVectorCores)) {
    return ascemu::api::unsupported(fmt::format("rtGetDeviceInfo for module {} and info type {}", module, fact));
  }
  return aclrtGetDeviceInfo(device, module == kAiCores ? ACL_DEV_ATTR_AICORE_CORE_NUM : ACL_DEV_ATTR_VECTOR_CORE_NUM,
                            value);
}

rtError_t rtGetSocVersion(char_t* name, uint32_t capacity) {
  if (name == nullptr) return ascemu::api::null_result();
  const char* chip = aclrtGetSocName();
  if (chip == nullptr || std::strlen(chip) >= capacity) {
    return ascemu::api::failure(ACL_ERROR_RT_PARAM_INVALID, "the chip's name does not fit");
  }
  std::memcpy(name, chip, std::strlen(chip) + 1);
  return RT_ERROR_NONE;
}

rtError_t rtGetAiCoreCount(uint32_t* count) { return aclrtGetResInCurrentThread(ACL_RT_DEV_RES_CUBE_CORE, count); }

rtError_t rtGetC2cCtrlAddr(uint64_t* address, uint32_t* bytes) {
  if (const aclError error = ascemu::api::deliver(bytes, 0)) return error;
  return aclrtGetHardwareSyncAddr(reinterpret_cast<void**>(address));
}

rtError_t rtProfSetProSwitch(void* /*data*/, uint32_t /*bytes*/) {
  return ascemu::api::unsupported("the card's profiler (rtProfSetProSwitch)");
}

rtError_t rtStreamCreate(rtStream_t* stream, int32_t priority) {
  return aclrtCreateStreamWithConfig(stream, priority, 0);
}

rtError_t rtStreamDestroy(rtStream_t stream) { return aclrtDestroyStream(stream); }

rtError_t rtStreamSynchronize(rtStream_t stream) { return aclrtSynchronizeStream(stream); }

rtError_t rtStreamSynchronizeWithTimeout(rtStream_t stream, int32_t timeout) {
  return aclrtSynchronizeStreamWithTimeout(stream, timeout);
}

rtError_t rtMalloc(void** pointer, uint64_t bytes, rtMemType_t /*type*/, uint16_t /*module*/) {
  return aclrtMalloc(pointer, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
}

rtError_t rtFree(void* pointer) { return aclrtFree(pointer); }

rtError_t rtMemcpy(void* to, uint64_t capacity, const void* from, uint64_t bytes, rtMemcpyKind_t kind) {
  if (kind > RT_MEMCPY_DEVICE_TO_DEVICE) {
    return ascemu::api::unsupported(fmt::format("rtMemcpy of kind {}", static_cast<int>(kind)));
  }
  return aclrtMemcpy(to, capacity, from, bytes, static_cast<aclrtMemcpyKind>(kind));
}

void Adx::AdumpPrintWorkSpace(const void* /*buffer*/, size_t /*bytes*/, void* /*stream*/, const char* /*op_type*/) {}
