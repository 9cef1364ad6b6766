#pragma once

#include <cassert>
#include <cstdio>

#include "isa/kernel/system/print.h"
#include "isa/kernel/system/system.h"
#include "isa/kernel/tensor.h"

// printf, assertions and dumps.

namespace ascemu::shim {

#if defined(ASCENDC_DUMP) && ASCENDC_DUMP == 0
constexpr bool kPrints = false;
#else
constexpr bool kPrints = true;
#endif

template <class T>
inline constexpr bool kIsShortFloat = std::is_same_v<T, half> || std::is_same_v<T, bfloat16_t>;

template <class T>
inline PrintArgument print_argument(T value) {
  using Kind = PrintArgument::Kind;
  if constexpr (std::is_floating_point_v<T> || kIsShortFloat<T>) {
    return {Kind::Real, sizeof(int64_t), 0, static_cast<double>(value)};
  } else if constexpr (std::is_pointer_v<T> || std::is_null_pointer_v<T>) {
    return {Kind::Pointer, sizeof(T), reinterpret_cast<uintptr_t>(value)};
  } else {
    return {std::is_unsigned_v<T> ? Kind::Unsigned : Kind::Signed, sizeof(T), static_cast<uint64_t>(value)};
  }
}

// C's own printf cannot take the 16-bit floats.
template <class T>
inline auto host_argument(T value) {
  if constexpr (kIsShortFloat<T>) {
    return static_cast<double>(value);
  } else if constexpr (std::is_class_v<T> && std::is_convertible_v<T, int64_t>) {
    return static_cast<int64_t>(value);
  } else {
    return value;
  }
}

template <class... Args>
inline int print(const char* format, Args... args) {
  if constexpr (!kOnDevice) {
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wformat-security"
    return __builtin_printf(format, host_argument(args)...);
#pragma clang diagnostic pop
  } else if constexpr (kPrints) {
    const PrintArgument arguments[] = {print_argument(args)..., {}};
    return print_formatted(kCoreKind, {format, arguments, sizeof...(args)});
  }
  return 0;
}

template <class... Args>
[[noreturn]] inline void assertion_failed(const char* condition, const char* file, int line, const char* format = "",
                                          Args... args) {
  if constexpr (!kOnDevice) {
    std::fprintf(stderr, "%s:%d: Assertion `%s' failed.\n", file, line, condition);
    __builtin_abort();
  } else {
    const PrintArgument arguments[] = {print_argument(args)..., {}};
    fail_assertion(kCoreKind, condition, file, line, {format, arguments, sizeof...(args)});
  }
}

template <class T>
inline void dump(const Ref& at, uint32_t label, uint32_t elements, const AscendC::ShapeInfo* shape = nullptr) {
  if constexpr (kPrints) print_tensor(kCoreKind, at, kDType<T>, label, elements, shape);
}

}  // namespace ascemu::shim

// Both are a better match than the C library's function, so that a plain printf in device code comes here.
template <class First, class... Rest>
inline int printf(const char* format, First first, Rest... rest) {
  return ascemu::shim::print(format, first, rest...);
}
inline int printf(const char* format) __attribute__((enable_if(true, ""))) { return ascemu::shim::print(format); }

#undef assert
#if defined(NDEBUG) || (defined(ASCENDC_DUMP) && ASCENDC_DUMP == 0)
#define ascendc_assert(...) static_cast<void>(0)
#else
#define ascendc_assert(condition, ...)                 \
  (static_cast<bool>(condition) ? static_cast<void>(0) \
                                : ::ascemu::shim::assertion_failed(#condition, __FILE__, __LINE__, ##__VA_ARGS__))
#endif
#define assert(...) ascendc_assert(__VA_ARGS__)

// These belong to the vendor's CPU harness. In a build for the card they vanish, and so may their arguments' names.
#undef ASCENDC_ASSERT
#define ASCENDC_ASSERT(...)
#define ASCENDC_DEBUG_ASSERT(...)
#ifndef ASSERT
#define ASSERT(...)
#endif
#define KERNEL_LOG(...)

// Marks for the vendor's profiler.
#define TRACE_START(...)
#define TRACE_STOP(...)
inline void asc_time_stamp(uint32_t /*label*/) {}
inline void asc_prof_start() {}
inline void asc_prof_stop() {}

template <class T>
inline void asc_dump_gm(T* data, uint32_t label, uint32_t elements) {
  ascemu::shim::dump<T>(ascemu::shim::gm_ref(data), label, elements);
}
template <class T>
inline void asc_dump_ubuf(T* data, uint32_t label, uint32_t elements) {
  ascemu::shim::dump<T>(ascemu::shim::local_ref(ascemu::Space::UB, data), label, elements);
}
template <class T>
inline void asc_dump_l1buf(T* data, uint32_t label, uint32_t elements) {
  ascemu::shim::dump<T>(ascemu::shim::local_ref(ascemu::Space::L1, data), label, elements);
}
template <class T>
inline void asc_dump_cbuf(T* data, uint32_t label, uint32_t elements) {
  ascemu::shim::dump<T>(ascemu::shim::local_ref(ascemu::Space::L0C, data), label, elements);
}
template <class T>
inline void asc_dump(T* data, uint32_t label, uint32_t elements) {
  if (reinterpret_cast<uintptr_t>(data) >= ascemu::kLocalPointerLimit) return asc_dump_gm(data, label, elements);
  // A pointer does not say which of a cube core's memories it is for.
  if ASCEND_IS_AIC ascemu ::shim::unsupported("asc_dump of an AIC's own memories; use asc_dump_l1buf or asc_dump_cbuf");
  asc_dump_ubuf(data, label, elements);
}

// Generated kernels print these, and warn of a stamp of 0.
inline void GetCannVersion(char*& name, uint64_t& version, uint64_t& time_stamp) {
  name = const_cast<char*>("ascemu");
  version = time_stamp = 1;
}

namespace AscendC {

using ::printf;

// Output goes straight to the host, and needs no buffer in GM.
inline void InitDump(bool /*mixed*/, uint32_t /*bytes*/) {}
inline void InitDump(bool /*mixed*/, uint8_t* /*buffer*/, uint32_t /*bytes*/) {}

template <class... Args>
inline void PRINTF(const char* format, Args... args) {
  ascemu::shim::print(format, args...);
}

[[noreturn]] inline void Trap() { trap(); }

template <class T, template <class> class Tensor>
inline void DumpTensor(const Tensor<T>& tensor, uint32_t label, uint32_t elements) {
  ascemu::shim::dump<T>(tensor.ref(), label, elements);
}

template <class T, template <class> class Tensor>
inline void DumpTensor(const Tensor<T>& tensor, uint32_t label, uint32_t elements, const ShapeInfo& shape) {
  ascemu::shim::dump<T>(tensor.ref(), label, elements, &shape);
}

template <class T, template <class> class Tensor>
inline void DumpAccChkPoint(const Tensor<T>& tensor, uint32_t label, uint32_t offset, uint32_t elements) {
  DumpTensor(tensor[offset], label, elements);
}

inline void PrintTimeStamp(uint32_t label) { printf("PrintTimeStamp: desc=%u, cycle=%ld\n", label, GetSystemCycle()); }
inline void MetricsProfStart() {}
inline void MetricsProfStop() {}

template <class Params>
inline void CheckLocalMemoryIA(const Params& /*params*/) {
  static_assert(ascemu::shim::kHostOnly<Params>, "ascemu does not model CheckLocalMemoryIA");
}

}  // namespace AscendC
