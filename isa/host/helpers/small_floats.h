#pragma once

#include <cstdint>
#include <type_traits>

// The 16-bit floats of host code, which computes in float. A uint16_t gives the bits, and any other number its value.

namespace Ops::Base {

struct fp16_t {
  fp16_t() = default;
  fp16_t(uint16_t bits) : val(bits) {}
  template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
  fp16_t(Number number) : val(__builtin_bit_cast(uint16_t, static_cast<_Float16>(number))) {}
  operator float() const { return __builtin_bit_cast(_Float16, val); }
  float toFloat() const { return *this; }
  double toDouble() const { return toFloat(); }

  uint16_t val = 0;
};

struct bfloat16 {
  struct from_bits_t {};
  static constexpr from_bits_t from_bits() { return {}; }

  bfloat16() = default;
  constexpr bfloat16(uint16_t bits, from_bits_t /*tag*/) : value(bits) {}
  template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
  bfloat16(Number number) : value(__builtin_bit_cast(uint16_t, static_cast<__bf16>(static_cast<float>(number)))) {}
  operator float() const { return __builtin_bit_cast(__bf16, value); }

  uint16_t value = 0;
};

}  // namespace Ops::Base
