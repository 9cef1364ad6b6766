#pragma once

#include "isa/kernel/simt/casts.h"
#include "isa/kernel/simt/floats.h"

// The functions of SIMT on half and bfloat16_t, and on pairs of them. Each computes in a wider type and rounds once.

namespace ascemu::shim {

template <class T>
inline T narrowed(double value) {
  return converted<T>(value, CastMode::Rint);
}

// +0 counts as more than -0, and a NaN gives way to a number.
inline float larger(float x, float y) { return x == y ? (__builtin_signbit(x) ? y : x) : fmaxf(x, y); }
inline float smaller(float x, float y) { return -larger(-x, -y); }

}  // namespace ascemu::shim

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ASCEMU_OF_ONE(T, Pair, one, pair, result) \
  inline T one(T value) {                         \
    const float x = value;                        \
    return ascemu::shim::narrowed<T>(result);     \
  }                                               \
  inline Pair pair(Pair x) { return {one(x.x), one(x.y)}; }
#define ASCEMU_OF_TWO(T, Pair, one, pair, result) \
  inline T one(T first, T second) {               \
    const float x = first, y = second;            \
    return ascemu::shim::narrowed<T>(result);     \
  }                                               \
  inline Pair pair(Pair x, Pair y) { return {one(x.x, y.x), one(x.y, y.y)}; }
#define ASCEMU_RELATION(T, Pair, name, holds)                                                            \
  inline bool __h##name(T x, T y) { return holds; }                                                      \
  inline bool __hb##name##x2(Pair x, Pair y) { return __h##name(x.x, y.x) && __h##name(x.y, y.y); }      \
  inline Pair __h##name##x2(Pair x, Pair y) { return {T(__h##name(x.x, y.x)), T(__h##name(x.y, y.y))}; } \
  inline unsigned __h##name##x2_mask(Pair x, Pair y) {                                                   \
    return (__h##name(x.x, y.x) ? 0xffffU : 0) | (__h##name(x.y, y.y) ? 0xffff0000U : 0);                \
  }
// The second of each also holds for NaN.
#define ASCEMU_RELATIONS(T, Pair, name, op) \
  ASCEMU_RELATION(T, Pair, name, x op y)    \
  ASCEMU_RELATION(T, Pair, name##u, x op y || __hisnan(x) || __hisnan(y))

// clang-format off
#define ASCEMU_SHORT_FLOAT(T, Pair, name, pair_name)                                                          \
  inline bool __hisnan(T x) { return isnan(x); }                                                              \
  inline bool __hisinf(T x) { return isinf(x); }                                                              \
  inline Pair __isnanx2(Pair x) { return {T(__hisnan(x.x)), T(__hisnan(x.y))}; }                              \
  ASCEMU_OF_ONE(T, Pair, hcos, h2cos, cosf(x))                                                                \
  ASCEMU_OF_ONE(T, Pair, hsin, h2sin, sinf(x))                                                                \
  ASCEMU_OF_ONE(T, Pair, htanh, h2tanh, tanhf(x))                                                             \
  ASCEMU_OF_ONE(T, Pair, hexp, h2exp, expf(x))                                                                \
  ASCEMU_OF_ONE(T, Pair, hexp2, h2exp2, exp2f(x))                                                             \
  ASCEMU_OF_ONE(T, Pair, hexp10, h2exp10, exp10f(x))                                                          \
  ASCEMU_OF_ONE(T, Pair, hlog, h2log, logf(x))                                                                \
  ASCEMU_OF_ONE(T, Pair, hlog2, h2log2, log2f(x))                                                             \
  ASCEMU_OF_ONE(T, Pair, hlog10, h2log10, log10f(x))                                                          \
  ASCEMU_OF_ONE(T, Pair, hsqrt, h2sqrt, sqrtf(x))                                                             \
  ASCEMU_OF_ONE(T, Pair, hrsqrt, h2rsqrt, rsqrtf(x))                                                          \
  ASCEMU_OF_ONE(T, Pair, hrcp, h2rcp, 1.0 / x)                                                                \
  ASCEMU_OF_ONE(T, Pair, hfloor, h2floor, floorf(x))                                                          \
  ASCEMU_OF_ONE(T, Pair, hrint, h2rint, rintf(x))                                                             \
  ASCEMU_OF_ONE(T, Pair, hceil, h2ceil, ceilf(x))                                                             \
  ASCEMU_OF_ONE(T, Pair, htrunc, h2trunc, truncf(x))                                                          \
  ASCEMU_OF_ONE(T, Pair, __habs, __habsx2, fabsf(x))                                                          \
  ASCEMU_OF_ONE(T, Pair, __hneg, __hnegx2, -x)                                                                \
  ASCEMU_OF_TWO(T, Pair, __hadd, __haddx2, x + y)                                                             \
  ASCEMU_OF_TWO(T, Pair, __hsub, __hsubx2, x - y)                                                             \
  ASCEMU_OF_TWO(T, Pair, __hmul, __hmulx2, x * y)                                                             \
  ASCEMU_OF_TWO(T, Pair, __hdiv, __hdivx2, x / y)                                                             \
  ASCEMU_OF_TWO(T, Pair, __hmax, __hmaxx2, ascemu::shim::larger(x, y))                                        \
  ASCEMU_OF_TWO(T, Pair, __hmin, __hminx2, ascemu::shim::smaller(x, y))                                       \
  ASCEMU_OF_TWO(T, Pair, __hmax_nan, __hmaxx2_nan, isnan(x) || isnan(y) ? x + y : ascemu::shim::larger(x, y)) \
  ASCEMU_OF_TWO(T, Pair, __hmin_nan, __hminx2_nan, isnan(x) || isnan(y) ? x + y : ascemu::shim::smaller(x, y)) \
  inline T __hfma(T x, T y, T z) { return ascemu::shim::narrowed<T>(double(x) * double(y) + double(z)); }     \
  inline T __hfma_relu(T x, T y, T z) { return __hmax_nan(__hfma(x, y, z), T(0)); }                           \
  inline Pair __hfmax2(Pair x, Pair y, Pair z) { return {__hfma(x.x, y.x, z.x), __hfma(x.y, y.y, z.y)}; }     \
  inline Pair __hfmax2_relu(Pair x, Pair y, Pair z) { return __hmaxx2_nan(__hfmax2(x, y, z), Pair{}); }       \
  inline Pair __hcmadd(Pair x, Pair y, Pair z) {                                                              \
    return {__hfma(__hneg(x.y), y.y, __hfma(x.x, y.x, z.x)), __hfma(x.y, y.x, __hfma(x.x, y.y, z.y))};        \
  }                                                                                                           \
  ASCEMU_RELATIONS(T, Pair, eq, ==) ASCEMU_RELATIONS(T, Pair, ne, !=) ASCEMU_RELATIONS(T, Pair, le, <=)       \
  ASCEMU_RELATIONS(T, Pair, ge, >=) ASCEMU_RELATIONS(T, Pair, lt, <) ASCEMU_RELATIONS(T, Pair, gt, >)         \
  inline float __low2float(Pair x) { return x.x; }                                                            \
  inline float __high2float(Pair x) { return x.y; }                                                           \
  inline T __low2##name(Pair x) { return x.x; }                                                               \
  inline T __high2##name(Pair x) { return x.y; }                                                              \
  inline Pair __low2##pair_name(Pair x) { return x.xx; }                                                      \
  inline Pair __high2##pair_name(Pair x) { return x.yy; }                                                     \
  inline Pair __lowhigh2highlow(Pair x) { return x.yx; }                                                      \
  inline Pair __lows2##pair_name(Pair x, Pair y) { return {x.x, y.x}; }                                       \
  inline Pair __highs2##pair_name(Pair x, Pair y) { return {x.y, y.y}; }                                      \
  inline Pair __halves2##pair_name(T x, T y) { return {x, y}; }                                               \
  inline Pair __##name##2##pair_name(T x) { return {x, x}; }
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

ASCEMU_SHORT_FLOAT(half, half2, half, half2)
ASCEMU_SHORT_FLOAT(bfloat16_t, bfloat16x2_t, bfloat16, bfloat162)

#undef ASCEMU_OF_ONE
#undef ASCEMU_OF_TWO
#undef ASCEMU_RELATION
#undef ASCEMU_RELATIONS
#undef ASCEMU_SHORT_FLOAT
