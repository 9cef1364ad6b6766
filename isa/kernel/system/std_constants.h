#pragma once

#include "isa/kernel/system/std.h"

// Arithmetic that keeps constants in their types, on which the layouts of the tensor API are built.

namespace AscendC::Std {

struct ignore_t {
  template <class Value>
  constexpr const ignore_t& operator=(const Value& /*value*/) const {
    return *this;
  }
};
inline constexpr ignore_t ignore;

template <auto kValue, class T>
struct is_constant : false_type {};
template <auto kValue, class T, T kHeld>
struct is_constant<kValue, integral_constant<T, kHeld>> : bool_constant<kHeld == kValue> {};

template <class T, T kValue, T... kChoices>
using is_one_of_value = bool_constant<((kValue == kChoices) || ...)>;

template <class T>
inline constexpr bool kIsInt = false;
template <size_t kValue>
inline constexpr bool kIsInt<Int<kValue>> = true;

template <class T, class U>
constexpr auto divide(const T& a, const U& b) {
  if constexpr (kIsInt<T> && kIsInt<U>) {
    return Int<T::value / U::value>();
  } else {
    return a / b;
  }
}

template <class T, class U>
constexpr auto ceil_division(const T& a, const U& b) {
  if constexpr (kIsInt<T> && kIsInt<U>) {
    return Int<(T::value + U::value - 1) / U::value>();
  } else {
    return (a + b - 1) / b;
  }
}

template <class T, class U>
constexpr auto ceil_align(const T& a, const U& b) {
  if constexpr (kIsInt<T> && kIsInt<U>) {
    return Int<decltype(ceil_division(a, b))::value * U::value>();
  } else {
    return ceil_division(a, b) * b;
  }
}

}  // namespace AscendC::Std

// Std::Int is the standard library's type, so this is the one namespace in which every caller finds its operators.
namespace std {

#define ASCEMU_INT_OPERATOR(op)                                                                 \
  template <size_t kLeft, size_t kRight>                                                        \
  constexpr auto operator op(AscendC::Std::Int<kLeft> /*a*/, AscendC::Std::Int<kRight> /*b*/) { \
    return AscendC::Std::Int<(kLeft op kRight)>();                                              \
  }
ASCEMU_INT_OPERATOR(+)
ASCEMU_INT_OPERATOR(-)
ASCEMU_INT_OPERATOR(*)
ASCEMU_INT_OPERATOR(/)
ASCEMU_INT_OPERATOR(%)
#undef ASCEMU_INT_OPERATOR

}  // namespace std
