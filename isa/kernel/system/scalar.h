#pragma once

#include "isa/kernel/lower.h"
#include "isa/kernel/round_mode.h"
#include "isa/model/small_float.h"

// Arithmetic of the scalar unit.

constexpr uint64_t sbitset1(uint64_t value, int64_t bit) { return value | uint64_t{1} << (bit & 63); }
constexpr uint64_t sbitset0(uint64_t value, int64_t bit) { return value & ~(uint64_t{1} << (bit & 63)); }
constexpr int64_t bcnt1(uint64_t value) { return __builtin_popcountll(value); }
constexpr int64_t bcnt0(uint64_t value) { return bcnt1(~value); }
constexpr int64_t sff1(uint64_t value) { return value == 0 ? -1 : __builtin_ctzll(value); }
constexpr int64_t sff0(uint64_t value) { return sff1(~value); }
constexpr int64_t clz(uint64_t value) { return value == 0 ? 64 : __builtin_clzll(value); }
constexpr int64_t sflbits(int64_t value) { return value == 0 || value == -1 ? -1 : __builtin_clrsbll(value); }
// The repeats that cover `count` elements.
constexpr int64_t get_repeat_ceiling(int64_t count, int64_t per_repeat) {
  return (count + per_repeat - 1) / per_repeat;
}

// The vendor's compiler knows these without a header. The empty pack lets any other function of the name win.
template <class T, class U, class... None>
constexpr std::common_type_t<T, U> min(T a, U b, None... /*none*/) {
  return b < a ? b : a;
}
template <class T, class U, class... None>
constexpr std::common_type_t<T, U> max(T a, U b, None... /*none*/) {
  return a < b ? b : a;
}
template <class T, class... None>
constexpr auto abs(T value, None... /*none*/) -> decltype(T(0) - value) {
  return value <= T(0) ? T(0) - value : value;
}

namespace ascemu::shim {

template <class T>
using IfWidensToFloat = std::enable_if_t<(kSmallFloats | DType::BF16).contains(kDType<T>)>;

// Needs a conversion, so that the C library's sqrt wins where it is declared.
struct SqrtOperand {
  SqrtOperand(float number) : value(number) {}
  float value;
};

inline half round_to_odd_half(float value) {
  const half nearest = static_cast<half>(value);
  if (static_cast<float>(nearest) == value || __builtin_isnan(value)) return nearest;
  const bool rounded_away = __builtin_fabsf(static_cast<float>(nearest)) > __builtin_fabsf(value);
  return from_bits<half>((to_bits(nearest) - (rounded_away ? 1 : 0)) | 1);
}

inline int32_t round_to_int32(float value, AscendC::RoundMode mode) {
  using AscendC::RoundMode;
  if (__builtin_isnan(value)) return 0;
  if (__builtin_fabsf(value) >= 0x1p31F) return value > 0 ? INT32_MAX : INT32_MIN;
  switch (mode) {
    case RoundMode::CAST_FLOOR: return __builtin_floorf(value);
    case RoundMode::CAST_CEIL: return __builtin_ceilf(value);
    case RoundMode::CAST_ROUND: return __builtin_roundf(value);
    case RoundMode::CAST_TRUNC: return __builtin_truncf(value);
    default: return __builtin_rintf(value);
  }
}

}  // namespace ascemu::shim

inline float sqrt(ascemu::shim::SqrtOperand operand) { return __builtin_sqrtf(operand.value); }

namespace AscendC {

constexpr uint32_t DivCeil(uint32_t value, uint32_t unit) { return ascemu::ceil_div(value, unit); }
constexpr uint32_t ConstCeil(uint32_t value, uint32_t unit) { return DivCeil(value, unit); }
constexpr uint32_t Ceil(uint32_t value, uint32_t unit) { return DivCeil(value, unit); }
constexpr uint32_t AlignUp(uint32_t value, uint32_t unit) { return ascemu::round_up(value, unit); }
constexpr int32_t CeilDivision(int32_t value, int32_t unit) { return unit == 0 ? 0 : ascemu::ceil_div(value, unit); }

template <int bit>
constexpr int64_t GetBitCount(uint64_t value) {
  static_assert(bit == 0 || bit == 1, "a bit is 0 or 1");
  return bit == 1 ? bcnt1(value) : bcnt0(value);
}
template <int bit>
constexpr int64_t GetSFFValue(uint64_t value) {
  static_assert(bit == 0 || bit == 1, "a bit is 0 or 1");
  return bit == 1 ? sff1(value) : sff0(value);
}
constexpr int64_t CountLeadingZero(uint64_t value) { return clz(value); }
constexpr int64_t CountBitsCntSameAsSignBit(int64_t value) { return sflbits(value); }

// For n below half of T's range, n / divisor is (high half of n * magic, plus n) >> shift.
template <class T>
inline void GetUintDivMagicAndShift(T& magic, T& shift, T divisor) {
  static_assert(std::is_same_v<T, uint32_t> || std::is_same_v<T, uint64_t>, "the type must be uint32_t or uint64_t");
  shift = 64 - clz(divisor - 1);
  magic = (((__uint128_t{1} << shift) - divisor) << (8 * sizeof(T))) / divisor + 1;
}

template <class From, class To, RoundMode mode>
inline To Cast(From value) {
  constexpr bool kToHalf = std::is_same_v<To, half> && mode == RoundMode::CAST_ODD;
  constexpr bool kToInteger = std::is_same_v<To, int32_t> && mode != RoundMode::CAST_ODD;
  static_assert((std::is_same_v<From, float> && (kToHalf || kToInteger)) || ascemu::shim::kHostOnly<From>,
                "the scalar unit casts float to int32_t, or to half with CAST_ODD");
  if constexpr (kToHalf) {
    return ascemu::shim::round_to_odd_half(value);
  } else {
    return ascemu::shim::round_to_int32(value, mode);
  }
}
inline bfloat16_t Cast(const float& value) { return static_cast<bfloat16_t>(value); }
inline float Cast(const bfloat16_t& value) { return static_cast<float>(value); }
#if ASCEMU_ARCH == 3510
// Of a pair of 4-bit floats, the one in the low bits.
template <class T, class U = float, class = ascemu::shim::IfWidensToFloat<T>>
inline U Cast(T value) {
  if constexpr (std::is_same_v<T, bfloat16_t>) {
    return static_cast<float>(value);
  } else {
    return ascemu::small_float_values(ascemu::shim::kDType<T>)[value.data];
  }
}
#endif

template <class From, class To>
constexpr To GetScalarBitcodeValue(From value) {
  if constexpr (sizeof(From) == sizeof(To)) return __builtin_bit_cast(To, value);
  return ascemu::shim::from_bits<To>(ascemu::shim::to_bits(value));
}
template <class T>
inline uint64_t GetScalarBitcodeValue(T value) {
  return ascemu::shim::to_bits(value);
}

// Old spellings.
template <int bit>
constexpr int64_t ScalarGetCountOfValue(uint64_t value) {
  return GetBitCount<bit>(value);
}
template <int bit>
constexpr int64_t ScalarGetSFFValue(uint64_t value) {
  return GetSFFValue<bit>(value);
}
constexpr int64_t ScalarCountLeadingZero(uint64_t value) { return CountLeadingZero(value); }
template <class From, class To, RoundMode mode>
inline To ScalarCast(From value) {
  return Cast<From, To, mode>(value);
}
inline bfloat16_t ToBfloat16(const float& value) { return Cast(value); }
inline float ToFloat(const bfloat16_t& value) { return Cast(value); }
#if ASCEMU_ARCH == 3510
template <class T, class = ascemu::shim::IfWidensToFloat<T>>
inline float ToFloat(const T& value) {
  return Cast<T>(value);
}
#endif

}  // namespace AscendC
