#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

// The rounding helpers of the public operator repositories, for host code and kernels alike. A divisor of 0 leaves the
// dividend as it is, and an alignment of 0 gives 0.

namespace Ops::Base {

template <class T>
using IfInteger = std::enable_if_t<std::is_integral_v<T>, T>;

template <class T>
constexpr IfInteger<T> FloorDiv(T value, T divisor) {
  return divisor != 0 ? value / divisor : value;
}

template <class T>
constexpr IfInteger<T> CeilDiv(T value, T divisor) {
  const bool falls_short = divisor != 0 && value % divisor != 0 && (value > 0) == (divisor > 0);
  return FloorDiv(value, divisor) + (falls_short ? 1 : 0);
}

template <class T>
constexpr IfInteger<T> FloorAlign(T value, T alignment) {
  return FloorDiv(value, alignment) * alignment;
}

template <class T>
constexpr IfInteger<T> CeilAlign(T value, T alignment) {
  T aligned = 0;
  return __builtin_mul_overflow(CeilDiv(value, alignment), alignment, &aligned) ? std::numeric_limits<T>::max()
                                                                                : aligned;
}

template <class T>
constexpr std::enable_if_t<std::is_floating_point_v<T>, bool> IsFloatEqual(T a, T b) {
  return a == b || (a > b ? a - b : b - a) <= std::numeric_limits<T>::epsilon();
}

}  // namespace Ops::Base
