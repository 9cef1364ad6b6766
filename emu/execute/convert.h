#pragma once

#include <cstddef>
#include <cstdint>

#include "isa/model/dtype.h"
#include "isa/model/rounding.h"

// Conversions between the types for which `is_float` holds. Every NaN that they produce in a stored type is the
// canonical one. With `saturate`, a result narrower than float is at most the largest finite value, and NaN gives 0.
// The 4-bit types always saturate, fp8_e4m3fn_t overflows to NaN, and fp8_e8m0_t takes the magnitude.

namespace ascemu {

inline constexpr uint16_t kNan16 = 0x7fff;
inline constexpr uint32_t kNan32 = 0x7fffffff;

// Exact. The arrays need no alignment, and nothing outside them is touched.
void widen(DType from, const void* src, float* dst, size_t count);
// Rounds to nearest, ties to even; for HiF8, away from zero.
void narrow(DType to, const float* src, void* dst, size_t count, bool saturate = false);

// One value, given and returned as the bits of `type`.
float float_from_bits(DType type, uint32_t bits);
uint32_t round_to_float(DType type, double value, Rounding rounding = Rounding::Rint, bool saturate = false);
uint32_t round_integer_to_float(DType type, int64_t value, Rounding rounding = Rounding::Rint, bool saturate = false);

// CAST_HYBRID from F16 or F32 to HiF8, which takes its threshold from the low bits of the source.
uint32_t round_hybrid(DType from, uint32_t bits, bool saturate = false);

// To a whole number; infinities and NaN stay as they are.
double round_to_whole(double value, Rounding rounding);
// These two saturate to the range of an integer type, and NaN gives 0.
int64_t round_to_integer(DType type, double value, Rounding rounding = Rounding::Rint);
int64_t clamp_to_integer(DType type, int64_t value);

}  // namespace ascemu
