#pragma once

#include "isa/kernel/lower.h"
#include "isa/kernel/simt/keywords.h"
#include "isa/kernel/simt/start.h"

// The steps that the SIMT API lowers to.

// The line of an access is that of the call in the kernel's own code, even at -O0.
#define ASCEMU_SIMT __attribute__((always_inline)) inline
// A better match than a function of the C library with the same name and parameters, where there is one.
#define ASCEMU_BEFORE_LIBC __attribute__((enable_if(true, "")))

namespace ascemu::shim {

// Keeps a parameter out of deduction.
template <class T>
using Plain = std::remove_cv_t<T>;

template <class T>
using IfDim3 = std::enable_if_t<std::is_same_v<std::decay_t<T>, dim3>>;

// The type of a value, or of both halves of a pair.
template <class T>
inline constexpr DType kPartType = kDType<T>;
template <>
inline constexpr DType kPartType<half2> = DType::F16;
template <>
inline constexpr DType kPartType<bfloat16x2_t> = DType::BF16;

template <class To, class From>
ASCEMU_SIMT To converted(From value, CastMode mode, bool saturate = false) {
  return from_bits<To>(convert_scalar(kDType<To>, kDType<From>, to_bits(value), mode, saturate));
}

template <class T>
ASCEMU_SIMT Plain<T> atomic_update(SimtAtomic op, T* address, Plain<T> value, Plain<T> compared = {}) {
  return from_bits<T>(ascemu_simt_atomic(nullptr, const_cast<Plain<T>*>(address), 0, op, kPartType<Plain<T>>, sizeof(T),
                                         to_bits(value), to_bits(compared)));
}

template <class T>
ASCEMU_SIMT T warp_call(WarpOp op, T value, uint32_t source_lane = 0) {
  return from_bits<T>(ascemu_simt_warp(nullptr, op, kPartType<T>, to_bits(value), source_lane));
}

ASCEMU_SIMT uint32_t lane() { return ascemu_simt_state()->thread % kWarpThreads; }

template <class Call>
ASCEMU_MARK("ascemu.simt")
void enter_thread() {
  (*static_cast<const Call*>(ascemu_simt_arguments()))();
}

// An argument as its parameter takes it, which may be by reference.
template <class Parameter>
struct Argument {
  ASCEMU_SIMT static Argument of(Parameter value) { return {static_cast<Parameter&&>(value)}; }

  Parameter value;
};

// The scalar unit evaluates the arguments, once.
template <auto kFunction, class... Parameters, class... Args>
ASCEMU_SIMT void start_with(void (* /*function*/)(Parameters...), dim3 threads, Args&... args) {
  static_assert(sizeof...(Parameters) == sizeof...(Args), "the SIMT function takes another number of arguments");
  const auto call = [](Argument<Parameters>... given) {
    return [given...]() __attribute__((always_inline)) { kFunction(given.value...); };
  }(Argument<Parameters>::of(args)...);
  run_simt_function({threads.x, threads.y, threads.z}, enter_thread<decltype(call)>, &call);
}

template <auto kFunction, class... Args>
ASCEMU_SIMT void call_simt_function(dim3 threads, Args&... args) {
  if constexpr (kOnVector) start_with<kFunction>(kFunction, threads, args...);
}

}  // namespace ascemu::shim
