#pragma once

#include "isa/kernel/simt/lower.h"

// The conversions of SIMT, such as __float2half_rz, and the constants of its float types.

namespace ascemu::shim {

template <class To, class From>
inline To converted_pair(From pair, CastMode mode, bool saturate = false) {
  using Part = std::decay_t<decltype(To().x)>;
  return {converted<Part>(pair.x, mode, saturate), converted<Part>(pair.y, mode, saturate)};
}

}  // namespace ascemu::shim

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ASCEMU_CAST(name, To, From, convert, mode, saturate) \
  inline To __##name(From x) { return ascemu::shim::convert<To>(x, ascemu::CastMode::mode, saturate); }
#define ASCEMU_ROUNDINGS(name, ending, To, From, convert, saturate)  \
  ASCEMU_CAST(name##_rn##ending, To, From, convert, Rint, saturate)  \
  ASCEMU_CAST(name##_rz##ending, To, From, convert, Trunc, saturate) \
  ASCEMU_CAST(name##_rd##ending, To, From, convert, Floor, saturate) \
  ASCEMU_CAST(name##_ru##ending, To, From, convert, Ceil, saturate)  \
  ASCEMU_CAST(name##_rna##ending, To, From, convert, Round, saturate)
#define ASCEMU_CASTS(name, To, From) ASCEMU_ROUNDINGS(name, , To, From, converted, false)
#define ASCEMU_NARROWING_CASTS(name, To, From, convert) \
  ASCEMU_ROUNDINGS(name, , To, From, convert, false)    \
  ASCEMU_ROUNDINGS(name, _sat, To, From, convert, true)
#define ASCEMU_INTEGER_CASTS(name, Float)             \
  ASCEMU_CASTS(name##2##name, Float, Float)           \
  ASCEMU_CASTS(name##2int, int, Float)                \
  ASCEMU_CASTS(name##2uint, unsigned, Float)          \
  ASCEMU_CASTS(name##2ll, long long, Float)           \
  ASCEMU_CASTS(name##2ull, unsigned long long, Float) \
  ASCEMU_CASTS(int2##name, Float, int)                \
  ASCEMU_CASTS(uint2##name, Float, unsigned)          \
  ASCEMU_CASTS(ll2##name, Float, long long)           \
  ASCEMU_CASTS(ull2##name, Float, unsigned long long)
// NOLINTEND(bugprone-macro-parentheses)

ASCEMU_INTEGER_CASTS(float, float)
ASCEMU_INTEGER_CASTS(half, half)
ASCEMU_INTEGER_CASTS(bfloat16, bfloat16_t)
ASCEMU_ROUNDINGS(int2half, _sat, half, int, converted, true)
ASCEMU_ROUNDINGS(uint2half, _sat, half, unsigned, converted, true)
ASCEMU_CASTS(half2bfloat16, bfloat16_t, half)
ASCEMU_NARROWING_CASTS(bfloat162half, half, bfloat16_t, converted)
ASCEMU_NARROWING_CASTS(float2half, half, float, converted)
ASCEMU_NARROWING_CASTS(float2bfloat16, bfloat16_t, float, converted)
ASCEMU_NARROWING_CASTS(float22half2, half2, float2, converted_pair)
ASCEMU_NARROWING_CASTS(float22bfloat162, bfloat16x2_t, float2, converted_pair)
ASCEMU_CAST(float2half, half, float, converted, Rint, false)
ASCEMU_CAST(float2bfloat16, bfloat16_t, float, converted, Rint, false)
ASCEMU_CAST(float2half_ro, half, float, converted, Odd, false)
ASCEMU_CAST(float2half_ro_sat, half, float, converted, Odd, true)
ASCEMU_CAST(float22half2_ro, half2, float2, converted_pair, Odd, false)
ASCEMU_CAST(float22half2_ro_sat, half2, float2, converted_pair, Odd, true)

inline float __half2float(half x) { return x; }
inline float __bfloat162float(bfloat16_t x) { return x; }
inline float2 __half22float2(half2 x) { return {x.x, x.y}; }
inline float2 __bfloat1622float2(bfloat16x2_t x) { return {x.x, x.y}; }
inline half2 __floats2half2_rn(float x, float y) { return __float22half2_rn(float2{x, y}); }
inline bfloat16x2_t __floats2bfloat162_rn(float x, float y) { return __float22bfloat162_rn(float2{x, y}); }
inline bfloat16x2_t __float2bfloat162_rn(float x) { return __floats2bfloat162_rn(x, x); }
inline half __ushort_as_half(unsigned short x) { return __builtin_bit_cast(half, x); }
inline bfloat16_t __ushort_as_bfloat16(unsigned short x) { return __builtin_bit_cast(bfloat16_t, x); }
inline unsigned short __half_as_ushort(half x) { return __builtin_bit_cast(unsigned short, x); }
inline unsigned short __bfloat16_as_ushort(bfloat16_t x) { return __builtin_bit_cast(unsigned short, x); }

struct alignas(2) hifloat8x2_t {
  hifloat8_t x, y;
};
struct alignas(2) float8_e4m3x2_t {
  float8_e4m3_t x, y;
};
struct alignas(2) float8_e5m2x2_t {
  float8_e5m2_t x, y;
};
ASCEMU_CAST(float22hif82_rna, hifloat8x2_t, float2, converted_pair, Round, false)
ASCEMU_CAST(float22hif82_rna_sat, hifloat8x2_t, float2, converted_pair, Round, true)
ASCEMU_CAST(float22hif82_rh, hifloat8x2_t, float2, converted_pair, Hybrid, false)
ASCEMU_CAST(float22hif82_rh_sat, hifloat8x2_t, float2, converted_pair, Hybrid, true)
ASCEMU_CAST(half22hif82_rna, hifloat8x2_t, half2, converted_pair, Round, false)
ASCEMU_CAST(half22hif82_rna_sat, hifloat8x2_t, half2, converted_pair, Round, true)
ASCEMU_CAST(half22hif82_rh, hifloat8x2_t, half2, converted_pair, Hybrid, false)
ASCEMU_CAST(half22hif82_rh_sat, hifloat8x2_t, half2, converted_pair, Hybrid, true)
ASCEMU_CAST(hif822float2, float2, hifloat8x2_t, converted_pair, Rint, false)
ASCEMU_CAST(hif822half2, half2, hifloat8x2_t, converted_pair, Rint, false)
ASCEMU_CAST(e4m3x22float2, float2, float8_e4m3x2_t, converted_pair, Rint, false)
ASCEMU_CAST(e5m2x22float2, float2, float8_e5m2x2_t, converted_pair, Rint, false)

#undef ASCEMU_CAST
#undef ASCEMU_ROUNDINGS
#undef ASCEMU_CASTS
#undef ASCEMU_NARROWING_CASTS
#undef ASCEMU_INTEGER_CASTS

enum __asc_fp8_interpretation_t { __ASC_E4M3, __ASC_E5M2 };
enum __asc_saturation_t { __ASC_NOSAT, __ASC_SATFINITE };
using __asc_fp8x2_storage_t = unsigned short;

inline __asc_fp8x2_storage_t __asc_cvt_float2_to_fp8x2(float2 x, __asc_saturation_t saturation,
                                                       __asc_fp8_interpretation_t format) {
  using namespace ascemu::shim;
  const bool saturate = saturation == __ASC_SATFINITE;
  return format == __ASC_E4M3 ? to_bits(converted_pair<float8_e4m3x2_t>(x, ascemu::CastMode::Rint, saturate))
                              : to_bits(converted_pair<float8_e5m2x2_t>(x, ascemu::CastMode::Rint, saturate));
}
