#include "isa/model/small_float.h"

#include <array>
#include <cmath>

namespace ascemu {
namespace {

float biased_magnitude(int code, int fraction_bits, int bias) {
  const int exponent = code >> fraction_bits;
  const int fraction = code & ((1 << fraction_bits) - 1);
  const int significand = exponent == 0 ? 2 * fraction : fraction + (1 << fraction_bits);
  return std::ldexp(static_cast<float>(significand), exponent - bias - fraction_bits);
}

// A prefix says how many bits the exponent has. The exponent is a sign and a magnitude with a hidden leading one.
float tapered_magnitude(int code) {
  if (code == 0x6f) return INFINITY;
  if (code < 8) return code == 0 ? 0 : std::ldexp(1.0F, code - 23);
  const int exponent_bits = code >= 0x20 ? (code >> 5) + 1 : code >> 4;
  const int fraction_bits = exponent_bits <= 2 ? 3 : 5 - exponent_bits;
  int exponent = 0;
  if (exponent_bits != 0) {
    const int top = 1 << (exponent_bits - 1);
    const int field = code >> fraction_bits;
    exponent = ((field & top) != 0 ? -1 : 1) * (top | (field & (top - 1)));
  }
  const int significand = (1 << fraction_bits) | (code & ((1 << fraction_bits) - 1));
  return std::ldexp(static_cast<float>(significand), exponent - fraction_bits);
}

float small_float_value(DType type, int byte) {
  if (type == DType::F8E8M0) return byte == 0xff ? NAN : std::ldexp(1.0F, byte - 127);
  const int sign_bit = bits_of(type) == 4 ? 0x8 : 0x80;
  const float sign = (byte & sign_bit) != 0 ? -1 : 1;
  const int code = byte & (sign_bit - 1);
  switch (type) {
    case DType::F8E4M3: return code == 0x7f ? NAN : sign * biased_magnitude(code, 3, 7);
    case DType::F8E5M2: return code > 0x7c ? NAN : sign * (code == 0x7c ? INFINITY : biased_magnitude(code, 2, 15));
    case DType::HiF8: return byte == 0x80 ? NAN : sign * tapered_magnitude(code);
    default: return sign * biased_magnitude(code, type == DType::F4E2M1 ? 1 : 2, 1);
  }
}

}  // namespace

const float* small_float_values(DType type) {
  static const auto tables = [] {
    EnumArray<DType, std::array<float, 256>> all;
    for (const DType small : kAll<DType>) {
      for (int byte = 0; byte < 256 && kSmallFloats.contains(small); ++byte) {
        all[small][byte] = small_float_value(small, byte);
      }
    }
    return all;
  }();
  return tables[type].data();
}

}  // namespace ascemu
