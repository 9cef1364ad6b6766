#pragma once

// Programs count on these headers to bring <algorithm>.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

// The 16-bit floats of <opdev/fp16_t.h> and <opdev/bfloat16.h>, for any host compiler. Arithmetic on two of one type
// rounds to that type; with any other number it is done in float.

namespace ascemu::host {

template <class Number>
using IfNumber = std::enable_if_t<std::is_convertible_v<Number, float>>;

template <class Self>
struct RoundedArithmetic {
  template <class Other>
  using IfSelf = std::enable_if_t<std::is_same_v<Other, Self>, Self>;

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is an operator.
#define ASCEMU_ROUNDED(op)                                             \
  template <class Other>                                               \
  friend IfSelf<Other> operator op(const Other & a, const Other & b) { \
    return static_cast<float>(a) op static_cast<float>(b);             \
  }                                                                    \
  friend Self& operator op##=(Self & a, const Self & b) { return a = a op b; }
  // NOLINTEND(bugprone-macro-parentheses)
  ASCEMU_ROUNDED(+)
  ASCEMU_ROUNDED(-)
  ASCEMU_ROUNDED(*)
  ASCEMU_ROUNDED(/)
#undef ASCEMU_ROUNDED
};

}  // namespace ascemu::host

namespace op {

struct fp16_t : ascemu::host::RoundedArithmetic<fp16_t> {
  fp16_t() = default;
  // A uint16_t gives the bits, and any other number its value.
  constexpr fp16_t(uint16_t bits) : val(bits) {}
  template <class Number, class = ascemu::host::IfNumber<Number>>
  fp16_t(const Number& number) : val(__builtin_bit_cast(uint16_t, static_cast<_Float16>(static_cast<float>(number)))) {}
  operator float() const { return __builtin_bit_cast(_Float16, val); }
  float toFloat() const { return *this; }
  double toDouble() const { return toFloat(); }

  uint16_t val = 0;
};

struct bfloat16 : ascemu::host::RoundedArithmetic<bfloat16> {
  struct from_bits_t {};
  static constexpr from_bits_t from_bits() { return {}; }

  bfloat16() = default;
  constexpr bfloat16(uint16_t bits, from_bits_t /*tag*/) : value(bits) {}
  template <class Number, class = ascemu::host::IfNumber<Number>>
  bfloat16(const Number& number) {
    const auto wide = static_cast<float>(number);
    const auto bits = __builtin_bit_cast(uint32_t, wide);
    value = std::isnan(wide) ? 0x7fc0 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
  }
  operator float() const { return __builtin_bit_cast(float, uint32_t{value} << 16); }

  uint16_t value = 0;
};

}  // namespace op
