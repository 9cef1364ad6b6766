#pragma once

#include "isa/kernel/dim3.h"
#include "isa/kernel/keywords.h"
#include "isa/kernel/target.h"

// What the vendor's compiler knows of SIMT without any header.

namespace ascemu::shim {

// Only the first value of __launch_bounds__ matters.
template <class Threads, class... Rest>
constexpr uint64_t launch_bound(Threads threads, Rest... /*rest*/) {
  return static_cast<uint64_t>(threads);
}

void launch(dim3 blocks, dim3 threads, DynamicUbBytes dynamic_ub, void* stream);
#ifdef __NPU_COMPILER_INTERNAL_PURE_SIMT__
// A template, so that it is chosen over the launch whose second value is the dynamic UB.
template <class Blocks, class Threads, class Bytes = int>
void launch(Blocks blocks, Threads threads, Bytes dynamic_ub = 0) {
  launch(blocks, threads, dynamic_ub, nullptr);
}
#endif

}  // namespace ascemu::shim

#if defined(__NPU_ARCH__) && __NPU_ARCH__ != 3510
#define ASCEMU_SIMT_CODE \
  __attribute__((unavailable("SIMT exists only on dav-3510 (950PR); choose one with --soc or --npu-arch")))
#else
#define ASCEMU_SIMT_CODE ASCEMU_MARK("ascemu.simt")
#endif

#define __simt_vf__ __aicore__ ASCEMU_SIMT_CODE ASCEMU_MARK("ascemu.simt_entry")
#define __simt_callee__ __aicore__ ASCEMU_SIMT_CODE
#define __launch_bounds__(...) ASCEMU_MARK("ascemu.launch_bound", ::ascemu::shim::launch_bound(__VA_ARGS__))
#define LAUNCH_BOUND(...) __launch_bounds__(__VA_ARGS__)
// The fewer registers a thread has, the more threads fit.
#define __maxnreg__(registers) \
  __launch_bounds__((registers) <= 16 ? 2048 : (registers) <= 32 ? 1024 : (registers) <= 64 ? 512 : 256)

// With --enable-simt, all device code is that of threads.
#ifdef __NPU_COMPILER_INTERNAL_PURE_SIMT__
#if ASCEMU_ARCH != 3510
#error "SIMT exists only on dav-3510 (950PR); choose one with --soc or --npu-arch"
#endif
#undef __global__
#undef __aicore__
#define __global__ ASCEMU_KERNEL_MARK __vector__ ASCEMU_SIMT_CODE ASCEMU_MARK("ascemu.simt_entry")
#define __aicore__ ASCEMU_MARK("ascemu.device") ASCEMU_SIMT_CODE
#endif

#if defined(__clang__) && defined(ASCEMU_ARCH) && ASCEMU_ARCH == 3510

namespace cce {
using ::dim3;
}

// The plugin puts the running thread's values in their place.
extern const dim3 threadIdx asm("ascemu.threadIdx");
extern const dim3 blockDim asm("ascemu.blockDim");
extern const dim3 blockIdx asm("ascemu.blockIdx");
extern const dim3 gridDim asm("ascemu.gridDim");
inline constexpr int32_t warpSize = 32;

// Vectors of 32 bytes never cross between files that are built for different instruction sets.
#pragma clang diagnostic ignored "-Wpsabi"

// clang-format off
#define ASCEMU_SHORT_VECTORS(X)                                                                                   \
  X(char, signed char) X(uchar, unsigned char) X(short, short) X(ushort, unsigned short) X(int, int)              \
  X(uint, unsigned) X(long, long) X(ulong, unsigned long) X(longlong, long long) X(ulonglong, unsigned long long) \
  X(float, float)
// clang-format on
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a name and a type.
#define ASCEMU_VECTOR_TYPES(name, Element)                     \
  using name##2 = Element __attribute__((ext_vector_type(2))); \
  using name##3 = Element __attribute__((ext_vector_type(3))); \
  using name##4 = Element __attribute__((ext_vector_type(4)));
// NOLINTEND(bugprone-macro-parentheses)
ASCEMU_SHORT_VECTORS(ASCEMU_VECTOR_TYPES)
#undef ASCEMU_VECTOR_TYPES
using half2 = _Float16 __attribute__((ext_vector_type(2)));
using bfloat16x2_t = __bf16 __attribute__((ext_vector_type(2)));

#endif
