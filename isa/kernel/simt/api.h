#pragma once

#include "isa/kernel/simt/keywords.h"

// What kernel_operator.h has of SIMT: the call of a function, the C++ API, and the functions under it. The many
// conversions and functions of the short floats come only with a header of simt_api/.

#if ASCEMU_ARCH == 3510

#include "isa/kernel/reg/types.h"
#include "isa/kernel/simt/floats.h"
#include "isa/kernel/simt/integers.h"
#include "isa/kernel/simt/threads.h"
#include "isa/kernel/system/debug.h"

// A leading dim3 tells this from the call of a __simd_vf__ function.
template <auto kFunction, class Threads, class... Args, class = ascemu::shim::IfDim3<Threads>>
ASCEMU_SIMT void asc_vf_call(Threads&& threads, Args&&... args) {
  ascemu::shim::call_simt_function<kFunction>(threads, args...);
}

namespace AscendC {

using ::asc_vf_call;
template <auto kFunction, class Threads, class... Args, class = ascemu::shim::IfDim3<Threads>>
ASCEMU_SIMT void VF_CALL(Threads&& threads, Args&&... args) {
  ascemu::shim::call_simt_function<kFunction>(threads, args...);
}

namespace Simt {

using Dim3 = dim3;
using ::printf;
using AscendC::PRINTF;

template <auto kFunction, class... Args>
ASCEMU_SIMT void VF_CALL(Dim3 threads, Args&&... args) {
  ascemu::shim::call_simt_function<kFunction>(threads, args...);
}

template <int32_t dim = 0>
ASCEMU_SIMT uint32_t GetThreadIdx() {
  return dim == 0 ? threadIdx.x : dim == 1 ? threadIdx.y : threadIdx.z;
}
template <int32_t dim = 0>
ASCEMU_SIMT uint32_t GetThreadNum() {
  return dim == 0 ? blockDim.x : dim == 1 ? blockDim.y : blockDim.z;
}
ASCEMU_SIMT uint32_t GetBlockIdx() { return blockIdx.x; }
ASCEMU_SIMT uint32_t GetBlockNum() { return gridDim.x; }
constexpr int32_t GetWarpSize() { return warpSize; }

enum class SatMode { NO_SAT, SAT };

template <class To, class From, RoundMode mode, SatMode saturation = SatMode::NO_SAT>
inline To Cast(From x) {
  constexpr auto kMode = mode == RoundMode::CAST_EVEN   ? ascemu::CastMode::Rint
                         : mode == RoundMode::CAST_ZERO ? ascemu::CastMode::Trunc
                                                        : static_cast<ascemu::CastMode>(mode);
  return ascemu::shim::converted<To>(x, kMode, saturation == SatMode::SAT);
}

template <class T>
inline T MulHi(T x, T y) {
  using Wide = std::conditional_t<std::is_signed_v<T>, __int128_t, __uint128_t>;
  return static_cast<T>(Wide{x} * y >> 8 * sizeof(T));
}
// Division by a number that the host has turned into a multiplier and a shift.
template <class T>
inline T UintDiv(T dividend, T magic, T shift) {
  using Unsigned = std::make_unsigned_t<T>;
  return static_cast<Unsigned>(MulHi<Unsigned>(dividend, magic) + dividend) >> shift % (8 * sizeof(T));
}

template <class T>
inline T Abs(T x) {
  return x <= T(0) ? T(0) - x : x;
}
template <class T>
inline T Max(T x, T y) {
  return x != x || x < y ? y : x;  // NOLINT(misc-redundant-expression)
}
template <class T>
inline T Min(T x, T y) {
  return x != x || y < x ? y : x;  // NOLINT(misc-redundant-expression)
}
template <class T>
inline T Fma(T x, T y, T z) {
  if constexpr (std::is_integral_v<T>) return x * y + z;
  return static_cast<T>(fmaf(x, y, z));
}

// These have the type of their first operand, or of their last, or that of the function under them.
// clang-format off
#define ASCEMU_SAME(Name, name) \
  template <class T, class... Rest> inline T Name(T x, Rest... rest) { return static_cast<T>(name(x, rest...)); }
#define ASCEMU_AS(Name, name) \
  template <class T, class... Rest> inline auto Name(T x, Rest... rest) { return name(x, rest...); }
ASCEMU_SAME(Round, roundf) ASCEMU_SAME(Rint, rintf) ASCEMU_SAME(Floor, floorf) ASCEMU_SAME(Ceil, ceilf)
ASCEMU_SAME(Trunc, truncf) ASCEMU_SAME(NearbyInt, nearbyintf) ASCEMU_SAME(Fdim, fdimf) ASCEMU_SAME(RemQuo, remquof)
ASCEMU_SAME(Mod, fmodf) ASCEMU_SAME(Remainder, remainderf) ASCEMU_SAME(CopySign, copysignf)
ASCEMU_SAME(NextAfter, nextafterf) ASCEMU_SAME(ScaLbn, scalblnf) ASCEMU_SAME(Ldexp, ldexpf) ASCEMU_SAME(Sin, sinf)
ASCEMU_SAME(Cos, cosf) ASCEMU_SAME(Tan, tanf) ASCEMU_SAME(Asin, asinf) ASCEMU_SAME(Acos, acosf)
ASCEMU_SAME(Atan, atanf) ASCEMU_SAME(Atan2, atan2f) ASCEMU_SAME(Sinh, sinhf) ASCEMU_SAME(Cosh, coshf)
ASCEMU_SAME(Tanh, tanhf) ASCEMU_SAME(Asinh, asinhf) ASCEMU_SAME(Acosh, acoshf) ASCEMU_SAME(Atanh, atanhf)
ASCEMU_SAME(Sinpi, sinpif) ASCEMU_SAME(Cospi, cospif) ASCEMU_SAME(Tanpi, tanpif) ASCEMU_SAME(Exp, expf)
ASCEMU_SAME(Exp2, exp2f) ASCEMU_SAME(Exp10, exp10f) ASCEMU_SAME(Expm1, expm1f) ASCEMU_SAME(Log, logf)
ASCEMU_SAME(Log2, log2f) ASCEMU_SAME(Log10, log10f) ASCEMU_SAME(Log1p, log1pf) ASCEMU_SAME(Logb, logbf)
ASCEMU_SAME(Pow, powf) ASCEMU_SAME(Sqrt, sqrtf) ASCEMU_SAME(Rsqrt, rsqrtf) ASCEMU_SAME(Cbrt, cbrtf)
ASCEMU_SAME(Rcbrt, rcbrtf) ASCEMU_SAME(Hypot, hypotf) ASCEMU_SAME(Rhypot, rhypotf) ASCEMU_SAME(Norm3d, norm3df)
ASCEMU_SAME(Rnorm3d, rnorm3df) ASCEMU_SAME(Norm4d, norm4df) ASCEMU_SAME(Rnorm4d, rnorm4df) ASCEMU_SAME(Erf, erff)
ASCEMU_SAME(Erfc, erfcf) ASCEMU_SAME(Erfinv, erfinvf) ASCEMU_SAME(Erfcinv, erfcinvf) ASCEMU_SAME(Erfcx, erfcxf)
ASCEMU_SAME(Tgamma, tgammaf) ASCEMU_SAME(Lgamma, lgammaf) ASCEMU_SAME(Normcdf, normcdff)
ASCEMU_SAME(CylBesselI0, cyl_bessel_i0f) ASCEMU_SAME(CylBesselI1, cyl_bessel_i1f) ASCEMU_SAME(J0, j0f)
ASCEMU_SAME(J1, j1f) ASCEMU_SAME(Y0, y0f) ASCEMU_SAME(Y1, y1f) ASCEMU_SAME(Brev, __brev)
ASCEMU_SAME(BytePerm, __byte_perm)
ASCEMU_AS(Jn, jnf) ASCEMU_AS(Yn, ynf) ASCEMU_AS(Norm, normf) ASCEMU_AS(Rnorm, rnormf) ASCEMU_AS(Ilogb, ilogbf)
ASCEMU_AS(IsNan, ::isnan) ASCEMU_AS(IsInf, ::isinf) ASCEMU_AS(IsFinite, ::isfinite) ASCEMU_AS(Clz, __clz)
ASCEMU_AS(Popc, __popc) ASCEMU_AS(Ffs, __ffs)
#undef ASCEMU_SAME
#undef ASCEMU_AS
    // clang-format on

    template <class T>
    ASCEMU_SIMT void Sincos(T x, T& sine, T& cosine) {
  sincosf(x, &sine, &cosine);
}
template <class T>
ASCEMU_SIMT void Sincospi(T x, T& sine, T& cosine) {
  sincospif(x, &sine, &cosine);
}
template <class T, class Exponent>
ASCEMU_SIMT T Frexp(T x, Exponent& exponent) {
  return frexpf(x, &exponent);
}

}  // namespace Simt
}  // namespace AscendC

#else

namespace AscendC {
struct ASCEMU_ONLY_3510 Simt;
}

#endif
