#include "emu/execute/convert.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace ascemu {
namespace {

struct FloatFormat {
  int fraction_bits;
  int bias;
  uint32_t sign;
  uint32_t infinity;
};

constexpr FloatFormat float_format(DType type) {
  if (type == DType::F16) return {10, 15, 0x8000, 0x7c00};
  if (type == DType::BF16) return {7, 127, 0x8000, 0x7f80};
  return {23, 127, 0x80000000, 0x7f800000};
}

// Whether a magnitude goes up to the next value. `rest` is what was cut off, as a fraction of 2^64.
bool rounds_up(Rounding rounding, bool negative, bool odd, uint64_t rest) {
  constexpr uint64_t kTie = uint64_t{1} << 63;
  switch (rounding) {
    case Rounding::Rint: return rest > kTie || (rest == kTie && odd);
    case Rounding::Floor: return rest != 0 && negative;
    case Rounding::Ceil: return rest != 0 && !negative;
    case Rounding::Round: return rest >= kTie;
    case Rounding::Trunc: return false;
    case Rounding::Odd: return rest != 0 && !odd;
  }
  return false;
}

// Rounds ±magnitude * 2^exponent.
uint32_t round_scaled(DType type, bool negative, uint64_t magnitude, int exponent, Rounding rounding, bool saturate) {
  const FloatFormat format = float_format(type);
  const uint32_t sign = negative ? format.sign : 0;
  if (magnitude == 0) return sign;
  const int zeros = std::countl_zero(magnitude);
  magnitude <<= zeros;
  const int biased = exponent + 63 - zeros + format.bias;
  const int dropped = 63 - format.fraction_bits + std::max(1 - biased, 0);
  const uint64_t kept = dropped < 64 ? magnitude >> dropped : 0;
  const uint64_t rest = dropped <= 64 ? magnitude << (64 - dropped) : 1;
  // The leading bit of `kept` carries into the exponent field.
  const uint64_t bits = (static_cast<uint64_t>(std::max(biased - 1, 0)) << format.fraction_bits) + kept +
                        (rounds_up(rounding, negative, (kept & 1) != 0, rest) ? 1 : 0);
  if (bits < format.infinity) return sign | static_cast<uint32_t>(bits);
  const bool infinite = !saturate && rounds_up(rounding, negative, true, UINT64_MAX);
  return sign | (infinite ? format.infinity : format.infinity - 1);
}

}  // namespace

float float_from_bits(DType type, uint32_t bits) {
  if (type == DType::F32) return std::bit_cast<float>(bits);
  if (type == DType::BF16) return std::bit_cast<float>(bits << 16);
  const uint32_t shifted = (bits & 0x7fff) << 13;
  const bool finite = (bits & 0x7c00) != 0x7c00;
  const float magnitude =
      finite ? std::bit_cast<float>(shifted) * 0x1p112F : std::bit_cast<float>(shifted | 0x7f800000);
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

uint32_t round_to_float(DType type, double value, Rounding rounding, bool saturate) {
  saturate = saturate && type != DType::F32;
  if (std::isnan(value)) return saturate ? 0 : type == DType::F32 ? kNan32 : kNan16;
  const bool negative = std::signbit(value);
  if (std::isinf(value)) {
    const FloatFormat format = float_format(type);
    return (negative ? format.sign : 0) | (saturate ? format.infinity - 1 : format.infinity);
  }
  constexpr uint64_t kLeadingBit = uint64_t{1} << 52;
  const auto bits = std::bit_cast<uint64_t>(value);
  const int biased = static_cast<int>(bits >> 52 & 0x7ff);
  const uint64_t magnitude = (bits & (kLeadingBit - 1)) | (biased != 0 ? kLeadingBit : 0);
  return round_scaled(type, negative, magnitude, std::max(biased, 1) - 1075, rounding, saturate);
}

uint32_t round_integer_to_float(DType type, int64_t value, Rounding rounding, bool saturate) {
  const auto bits = static_cast<uint64_t>(value);
  return round_scaled(type, value < 0, value < 0 ? 0 - bits : bits, 0, rounding, saturate && type != DType::F32);
}

double round_to_whole(double value, Rounding rounding) {
  const double magnitude = std::fabs(value);
  if (!(magnitude < 0x1p52)) return value;
  const auto whole = static_cast<int64_t>(magnitude);
  const double fraction = magnitude - static_cast<double>(whole);
  const uint64_t rest = static_cast<uint64_t>(fraction * 0x1p64) | (fraction != 0 && fraction < 0.5 ? 1 : 0);
  const bool up = rounds_up(rounding, std::signbit(value), (whole & 1) != 0, rest);
  return std::copysign(static_cast<double>(whole + (up ? 1 : 0)), value);
}

int64_t round_to_integer(DType type, double value, Rounding rounding) {
  if (std::isnan(value)) return 0;
  const double whole = round_to_whole(value, rounding);
  return clamp_to_integer(type, whole >= 0x1p63   ? INT64_MAX
                                : whole < -0x1p63 ? INT64_MIN
                                                  : static_cast<int64_t>(whole));
}

int64_t clamp_to_integer(DType type, int64_t value) {
  constexpr DTypeSet kUnsigned{DType::U8, DType::U16, DType::U32, DType::U64};
  const int64_t most = INT64_MAX >> (64 - bits_of(type));
  if (!kUnsigned.contains(type)) return std::clamp(value, -most - 1, most);
  return std::clamp<int64_t>(value, 0, type == DType::U64 ? most : 2 * most + 1);
}

}  // namespace ascemu
