#include "emu/execute/convert.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include "isa/model/small_float.h"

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

// The magnitudes of a small float in ascending order. The last is what would come after the largest finite one.
struct Rung {
  double magnitude;
  uint8_t code;
};

std::vector<Rung> make_ladder(DType type) {
  const float* values = small_float_values(type);
  const int codes = type == DType::F8E8M0 ? 256 : 1 << (bits_of(type) - 1);
  std::vector<Rung> ladder;
  for (int code = 0; code < codes; ++code) {
    if (std::isfinite(values[code])) ladder.push_back({values[code], static_cast<uint8_t>(code)});
  }
  std::ranges::sort(ladder, {}, &Rung::magnitude);
  const Rung top = ladder.back();
  const double beyond = type == DType::F8E8M0 ? 2 * top.magnitude
                        : type == DType::HiF8 ? 1.5 * top.magnitude
                                              : 2 * top.magnitude - ladder.end()[-2].magnitude;
  ladder.push_back({beyond, static_cast<uint8_t>(top.code + (bits_of(type) == 4 ? 0 : 1))});
  return ladder;
}

// `goes_up(odd, rest)` decides between two neighbours, with `rest` as for rounds_up.
template <class GoesUp>
uint32_t round_on_ladder(DType type, double value, bool saturate, GoesUp&& goes_up) {
  static const auto ladders = [] {
    EnumArray<DType, std::vector<Rung>> all;
    for (const DType small : kAll<DType>) {
      if (kSmallFloats.contains(small)) all[small] = make_ladder(small);
    }
    return all;
  }();
  if (std::isnan(value)) {
    return saturate || bits_of(type) == 4 ? 0 : type == DType::HiF8 ? 0x80 : type == DType::F8E8M0 ? 0xff : 0x7f;
  }
  const std::vector<Rung>& ladder = ladders[type];
  const double magnitude = std::fabs(value);
  auto rung = std::upper_bound(ladder.begin() + 1, ladder.end() - 1, magnitude,
                               [](double wanted, const Rung& it) { return wanted < it.magnitude; }) -
              1;
  const double share = std::max(0.0, (magnitude - rung->magnitude) / (rung[1].magnitude - rung->magnitude));
  const uint64_t rest = share >= 1 ? UINT64_MAX : static_cast<uint64_t>(std::ceil(share * 0x1p64));
  if (std::isinf(value) || goes_up((rung->code & 1) != 0, rest)) ++rung;
  if (saturate && rung == ladder.end() - 1) --rung;
  const bool has_sign = type != DType::F8E8M0 && (type != DType::HiF8 || rung->code != 0);
  return rung->code | (has_sign && std::signbit(value) ? 1U << (bits_of(type) - 1) : 0);
}

}  // namespace

uint32_t round_hybrid(DType from, uint32_t bits, bool saturate) {
  const float value = float_from_bits(from, bits);
  if (std::fabs(value) < 16 && std::fabs(value) >= 0.125F)
    return round_to_float(DType::HiF8, value, Rounding::Round, saturate);
  const uint64_t threshold = from == DType::F32 ? uint64_t{bits} << 50 : uint64_t{bits << 1 | 1} << 62;
  return round_on_ladder(DType::HiF8, value, saturate,
                         [&](bool, uint64_t rest) { return std::fabs(value) >= 0x1p-23F && rest >= threshold; });
}

float float_from_bits(DType type, uint32_t bits) {
  if (kSmallFloats.contains(type)) return small_float_values(type)[bits & 0xff];
  if (type == DType::F32) return std::bit_cast<float>(bits);
  if (type == DType::BF16) return std::bit_cast<float>(bits << 16);
  const uint32_t shifted = (bits & 0x7fff) << 13;
  const bool finite = (bits & 0x7c00) != 0x7c00;
  const float magnitude =
      finite ? std::bit_cast<float>(shifted) * 0x1p112F : std::bit_cast<float>(shifted | 0x7f800000);
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

uint32_t round_to_float(DType type, double value, Rounding rounding, bool saturate) {
  if (kSmallFloats.contains(type)) {
    const bool negative = std::signbit(value) && type != DType::F8E8M0;
    return round_on_ladder(type, value, saturate,
                           [&](bool odd, uint64_t rest) { return rounds_up(rounding, negative, odd, rest); });
  }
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
  if (kSmallFloats.contains(type)) return round_to_float(type, static_cast<double>(value), rounding, saturate);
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
  const int64_t most = INT64_MAX >> (64 - bits_of(type));
  if (!kUnsignedTypes.contains(type)) return std::clamp(value, -most - 1, most);
  return std::clamp<int64_t>(value, 0, type == DType::U64 ? most : 2 * most + 1);
}

}  // namespace ascemu
