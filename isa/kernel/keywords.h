#pragma once

#include "isa/kernel/launch.h"
#include "isa/model/units.h"

// What the vendor's compiler knows without any header. The driver includes this ahead of every Ascend C file, and
// defines only __ASCEMU__, ASCEMU_ARCH and, in a device pass, __NPU_ARCH__ and one of __DAV_CUBE__, __DAV_VEC__ and
// __DAV_M200__.

// An operator's kernel file is written for the device alone, so our host pass over it must see what the device sees.
#if defined(ASCEMU_KERNEL) && !defined(__NPU_ARCH__)
#define __NPU_ARCH__ ASCEMU_ARCH
#endif

#include "isa/kernel/pass_macros.h"

#ifndef __CCE__
#define __CCE__ 1
#endif

// Notes for the compiler plugin, which emu/compile/plugin/marks.cpp reads.
#ifdef __ASCEMU__
#define ASCEMU_MARK(...) __attribute__((annotate(__VA_ARGS__)))
extern "C" void ascemu_kernel_type(bool keyed, uint64_t tiling_key, int type) noexcept;
#else
#define ASCEMU_MARK(...)
inline void ascemu_kernel_type(bool /*keyed*/, uint64_t /*tiling_key*/, int /*type*/) noexcept {}
#endif

// The bytes at the top of UB that the two --cce-disable-*-reserved-ubuf flags give to the kernel on dav-3510.
#ifdef __ASC_DISABLE_VF_STACK_RESERVED__
#define ASCEMU_FREED_VF_STACK 6144
#else
#define ASCEMU_FREED_VF_STACK 0
#endif
#ifdef __ASC_DISABLE_RESERVED_UBUF__
#define ASCEMU_FREED_LIBRARY_UB 2048
#else
#define ASCEMU_FREED_LIBRARY_UB 0
#endif

#define ASCEMU_KERNEL_MARK ASCEMU_MARK("ascemu.kernel", ASCEMU_FREED_VF_STACK + ASCEMU_FREED_LIBRARY_UB)
#define __global__ ASCEMU_KERNEL_MARK
#define __aicore__ ASCEMU_MARK("ascemu.device")
#define __host__ ASCEMU_MARK("ascemu.host")
#define __host_aicore__ __host__ __aicore__
#define __cube__ ASCEMU_MARK("ascemu.type", KERNEL_TYPE_AIC_ONLY)
#define __vector__ ASCEMU_MARK("ascemu.type", KERNEL_TYPE_AIV_ONLY)
#define __mix__(cube, vector) ASCEMU_MARK("ascemu.type", ::ascemu::shim::mixed_kernel_type(cube, vector))
#define __simd_vf__ __aicore__ ASCEMU_MARK("ascemu.vector_function")
#define __simd_callee__ __aicore__
#define __forceinline__ inline __attribute__((always_inline))
#define __schedmode__(mode) ASCEMU_MARK("ascemu.schedule", static_cast<uint64_t>(mode))
#define __kfc_workspace__ ASCEMU_MARK("ascemu.workspace")

#define ASCEMU_REFUSED(what) __attribute__((unavailable("ascemu does not model " what)))
#define __aicpu__ ASCEMU_REFUSED("the AI CPU")

// Clang's own address spaces reject ordinary kernel code.
#define __gm__
#define __ubuf__
#define __local_mem__
#define __cbuf__
#define __ca__
#define __cb__
#define __cc__
#define __fbuf__
#define __biasbuf__
#define __ssbuf__
#define GM_ADDR __gm__ uint8_t*

// The driver puts these into declarations that need more than an empty qualifier: emu/compile/declarations.h.
#define ASCEMU_VARIABLE_IN(memory) ASCEMU_MARK("ascemu.variable", ::ascemu::Space::memory)
#define ASCEMU_DYNAMIC_UB __attribute__((section("ascemu.dynamic")))
#define ASCEMU_QUALIFIED(memory, T) ::ascemu::shim::Qualified<::ascemu::Space::memory, T>
#define ASCEMU_REFUSE_SPECIALISATION \
  _Pragma("GCC error \"ascemu does not model a specialisation on an address space that differs from its template\"")
// Each pass prefers its own side's function.
#if defined(__DAV_CUBE__) || defined(__DAV_VEC__) || defined(__DAV_M200__)
#define ASCEMU_DEVICE_TWIN __attribute__((enable_if(true, ""))) __aicore__
#else
#define ASCEMU_DEVICE_TWIN __attribute__((enable_if(false, "it runs on the device"))) __aicore__
#endif

namespace ascemu::shim {

template <Space, class>
struct Qualified;

struct AnyPointer {
  void* address;

  template <class T>
  operator T*() const {
    return static_cast<T*>(address);
  }
};

inline AnyPointer as_any_pointer(void* address) { return {address}; }
template <class T>
T&& as_any_pointer(T&& other) {
  return static_cast<T&&>(other);
}

}  // namespace ascemu::shim

// Hints for the vendor's optimiser: which way a parameter's data flows, and which functions work on tiles.
#define __in__
#define __out__
#define __tf__
#define __cce_get_tile_ptr(tile) (tile)
#define __no_simd_vf_fusion__
#define vf_name(name)
#define vf_kind(kind)

// The plugin turns the thread-local variables of device code into one copy per block.
#define __BLOCK_LOCAL__ thread_local

#ifdef __clang__
using half = _Float16;
using bfloat16_t = __bf16;
#else
// The emulator's part of the shim only names them, and g++ 12 lacks them.
struct half;
struct bfloat16_t;
#endif

// The vendor's half is this type of Clang's, which for the host can be no parameter.
#define __fp16 half

using float16_t = half;
using float32_t = float;

// These only hold bits: the scalar unit cannot compute with them.
#define ASCEMU_STORAGE_TYPE(name)                                  \
  struct name {                                                    \
    name() = default;                                              \
    constexpr name(int bits) : data(static_cast<uint8_t>(bits)) {} \
    uint8_t data;                                                  \
  }
ASCEMU_STORAGE_TYPE(float8_e4m3_t);
ASCEMU_STORAGE_TYPE(float8_e5m2_t);
ASCEMU_STORAGE_TYPE(float8_e8m0_t);
ASCEMU_STORAGE_TYPE(hifloat8_t);
ASCEMU_STORAGE_TYPE(float4_e2m1x2_t);
ASCEMU_STORAGE_TYPE(float4_e1m2x2_t);
ASCEMU_STORAGE_TYPE(int4x2_t);
#undef ASCEMU_STORAGE_TYPE
using fp8_e4m3fn_t = float8_e4m3_t;
using fp8_e5m2_t = float8_e5m2_t;
using fp4x2_e2m1_t = float4_e2m1x2_t;
using fp4x2_e1m2_t = float4_e1m2x2_t;
using __fp8e4m3 = float8_e4m3_t;
using __fp8e5m2 = float8_e5m2_t;
using __fp4e2m1x2 = float4_e2m1x2_t;
using __fp4e1m2x2 = float4_e1m2x2_t;

// Some kernels leave out the semicolon.
#define KERNEL_TASK_TYPE_DEFAULT(type) ::ascemu_kernel_type(false, 0, type);
#define KERNEL_TASK_TYPE(key, type) ::ascemu_kernel_type(true, key, type);

namespace AscendC {
// Code without headers may have a global one of its own.
using fp8_e8m0_t = float8_e8m0_t;
inline constexpr int32_t MIX = 0;
inline constexpr int32_t AIC = 1;
inline constexpr int32_t AIV = 2;
}  // namespace AscendC

#if defined(__DAV_CUBE__)
constexpr int32_t g_coreType = AscendC::AIC;
#elif defined(__DAV_VEC__)
constexpr int32_t g_coreType = AscendC::AIV;
#else
constexpr int32_t g_coreType = AscendC::MIX;
#endif

#define ASCEND_IS_AIC constexpr(g_coreType == AscendC::AIC)
#define ASCEND_IS_AIV constexpr(g_coreType == AscendC::AIV)
#define ASCEND_IS_NOT_AIC constexpr(g_coreType != AscendC::AIC)
#define ASCEND_IS_NOT_AIV constexpr(g_coreType != AscendC::AIV)
