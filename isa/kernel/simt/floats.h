#pragma once

#include "isa/kernel/simt/lower.h"

// The float functions of SIMT. The vendor states no error bounds, so those that the C library has are its own.

// Declared here, since <math.h> takes longer to compile than the rest of SIMT.
extern "C" {
// clang-format off
#define ASCEMU_OF_ONE(name) float name##f(float) noexcept;
#define ASCEMU_OF_TWO(name) float name##f(float, float) noexcept;
ASCEMU_OF_ONE(trunc) ASCEMU_OF_ONE(round) ASCEMU_OF_ONE(rint) ASCEMU_OF_ONE(nearbyint) ASCEMU_OF_ONE(floor)
ASCEMU_OF_ONE(ceil) ASCEMU_OF_ONE(fabs) ASCEMU_OF_ONE(sqrt) ASCEMU_OF_ONE(cbrt) ASCEMU_OF_ONE(exp) ASCEMU_OF_ONE(exp2)
ASCEMU_OF_ONE(exp10) ASCEMU_OF_ONE(expm1) ASCEMU_OF_ONE(log) ASCEMU_OF_ONE(log2) ASCEMU_OF_ONE(log10)
ASCEMU_OF_ONE(log1p) ASCEMU_OF_ONE(logb) ASCEMU_OF_ONE(sin) ASCEMU_OF_ONE(cos) ASCEMU_OF_ONE(tan) ASCEMU_OF_ONE(asin)
ASCEMU_OF_ONE(acos) ASCEMU_OF_ONE(atan) ASCEMU_OF_ONE(sinh) ASCEMU_OF_ONE(cosh) ASCEMU_OF_ONE(tanh)
ASCEMU_OF_ONE(asinh) ASCEMU_OF_ONE(acosh) ASCEMU_OF_ONE(atanh) ASCEMU_OF_ONE(erf) ASCEMU_OF_ONE(erfc)
ASCEMU_OF_ONE(tgamma) ASCEMU_OF_ONE(lgamma) ASCEMU_OF_ONE(j0) ASCEMU_OF_ONE(j1) ASCEMU_OF_ONE(y0) ASCEMU_OF_ONE(y1)
ASCEMU_OF_TWO(fdim) ASCEMU_OF_TWO(fmod) ASCEMU_OF_TWO(remainder) ASCEMU_OF_TWO(copysign) ASCEMU_OF_TWO(nextafter)
ASCEMU_OF_TWO(fmax) ASCEMU_OF_TWO(fmin) ASCEMU_OF_TWO(atan2) ASCEMU_OF_TWO(hypot) ASCEMU_OF_TWO(pow)
#undef ASCEMU_OF_ONE
#undef ASCEMU_OF_TWO
    // clang-format on
    float fmaf(float, float, float) noexcept;
float ldexpf(float, int) noexcept;
float scalbnf(float, int) noexcept;
float scalblnf(float, long) noexcept;
float jnf(int, float) noexcept;
float ynf(int, float) noexcept;
int ilogbf(float) noexcept;
long labs(long) noexcept;
long long llabs(long long) noexcept;
}

namespace ascemu::shim {

// In double, from the emulator library.
double sin_pi(double x);
double cos_pi(double x);
double inverse_erfc(double x);
double inverse_erf(double x);
double scaled_erfc(double x);
double bessel_i(int order, double x);

template <class T>
using IfFloat = std::enable_if_t<is_float(kDType<T>) && !std::is_class_v<T>, bool>;

inline float norm_of(int count, const float* values) {
  double sum = 0;
  bool infinite = false;
  for (int i = 0; i < count; ++i) {
    const double value = values[i];
    infinite = infinite || __builtin_isinf(value);
    sum += value * value;
  }
  return infinite ? __builtin_inff() : static_cast<float>(__builtin_sqrt(sum));
}

inline float reciprocal(double x) { return static_cast<float>(1 / x); }

}  // namespace ascemu::shim

// The empty pack lets the functions of <cmath> win.
template <class T, class... None>
inline ascemu::shim::IfFloat<T> isnan(T x, None... /*none*/) {
  return __builtin_isnan(static_cast<float>(x));
}
template <class T, class... None>
inline ascemu::shim::IfFloat<T> isinf(T x, None... /*none*/) {
  return __builtin_isinf(static_cast<float>(x));
}
template <class T, class... None>
inline ascemu::shim::IfFloat<T> isfinite(T x, None... /*none*/) {
  return __builtin_isfinite(static_cast<float>(x));
}
template <class T, class... None>
inline ascemu::shim::IfFloat<T> signbit(T x, None... /*none*/) {
  return __builtin_signbit(static_cast<float>(x));
}

// The C library cannot write to UB or GM.
ASCEMU_SIMT float modff(float x, float* whole) ASCEMU_BEFORE_LIBC {
  float part = 0;
  const float rest = __builtin_modff(x, &part);
  *whole = part;
  return rest;
}
ASCEMU_SIMT float frexpf(float x, int* exponent) ASCEMU_BEFORE_LIBC {
  int part = 0;
  const float rest = __builtin_frexpf(x, &part);
  *exponent = part;
  return rest;
}
ASCEMU_SIMT float remquof(float x, float y, int* quotient) ASCEMU_BEFORE_LIBC {
  int part = 0;
  const float rest = __builtin_remquof(x, y, &part);
  *quotient = part;
  return rest;
}
ASCEMU_SIMT void sincosf(float x, float* sine, float* cosine) ASCEMU_BEFORE_LIBC {
  *sine = sinf(x);
  *cosine = cosf(x);
}

// These saturate.
inline long lrintf(float x) ASCEMU_BEFORE_LIBC { return ascemu::shim::converted<long>(x, ascemu::CastMode::Rint); }
inline long lroundf(float x) ASCEMU_BEFORE_LIBC { return ascemu::shim::converted<long>(x, ascemu::CastMode::Round); }
inline long long llrintf(float x) ASCEMU_BEFORE_LIBC { return lrintf(x); }
inline long long llroundf(float x) ASCEMU_BEFORE_LIBC { return lroundf(x); }

inline float rsqrtf(float x) ASCEMU_BEFORE_LIBC { return ascemu::shim::reciprocal(__builtin_sqrt(x)); }
inline float sinpif(float x) ASCEMU_BEFORE_LIBC { return ascemu::shim::sin_pi(x); }
inline float cospif(float x) ASCEMU_BEFORE_LIBC { return ascemu::shim::cos_pi(x); }
inline float tanpif(float x) ASCEMU_BEFORE_LIBC { return ascemu::shim::sin_pi(x) / ascemu::shim::cos_pi(x); }
ASCEMU_SIMT void sincospif(float x, float* sine, float* cosine) {
  *sine = sinpif(x);
  *cosine = cospif(x);
}
inline float rcbrtf(float x) { return ascemu::shim::reciprocal(__builtin_cbrt(x)); }
inline float rhypotf(float x, float y) { return ascemu::shim::reciprocal(__builtin_hypot(x, y)); }
inline float normf(int count, const float* values) { return ascemu::shim::norm_of(count, values); }
inline float norm4df(float a, float b, float c, float d) {
  const float values[] = {a, b, c, d};
  return normf(4, values);
}
inline float norm3df(float a, float b, float c) { return norm4df(a, b, c, 0); }
inline float rnormf(int count, const float* values) { return ascemu::shim::reciprocal(normf(count, values)); }
inline float rnorm4df(float a, float b, float c, float d) { return ascemu::shim::reciprocal(norm4df(a, b, c, d)); }
inline float rnorm3df(float a, float b, float c) { return rnorm4df(a, b, c, 0); }
inline float erfinvf(float x) { return ascemu::shim::inverse_erf(x); }
inline float erfcinvf(float x) { return ascemu::shim::inverse_erfc(x); }
inline float erfcxf(float x) { return ascemu::shim::scaled_erfc(x); }
inline float normcdff(float x) { return __builtin_erfc(-x / __builtin_sqrt(2.0)) / 2; }
inline float normcdfinvf(float x) { return -__builtin_sqrt(2.0) * ascemu::shim::inverse_erfc(2.0 * x); }
inline float cyl_bessel_i0f(float x) { return ascemu::shim::bessel_i(0, x); }
inline float cyl_bessel_i1f(float x) { return ascemu::shim::bessel_i(1, x); }
// Like the operator, which takes a subnormal for zero; here a subnormal quotient is zero too.
inline float fdividef(float x, float y) { return x / y / 1; }
inline float __fdividef(float x, float y) { return fdividef(x, y); }
inline float __saturatef(float x) { return x > 1 ? 1 : x > 0 ? x : 0; }

// The compiler's own names. The C library declares some of them, and defines none.
#define ASCEMU_BUILTIN_OF_ONE(name) \
  inline float __##name(float x) ASCEMU_BEFORE_LIBC { return name(x); }
ASCEMU_BUILTIN_OF_ONE(expf)
ASCEMU_BUILTIN_OF_ONE(logf)
ASCEMU_BUILTIN_OF_ONE(sqrtf)
ASCEMU_BUILTIN_OF_ONE(fabsf)
ASCEMU_BUILTIN_OF_ONE(floorf)
ASCEMU_BUILTIN_OF_ONE(ceilf)
ASCEMU_BUILTIN_OF_ONE(roundf)
ASCEMU_BUILTIN_OF_ONE(rintf)
#undef ASCEMU_BUILTIN_OF_ONE
inline float __powf(float x, float y) ASCEMU_BEFORE_LIBC { return powf(x, y); }
inline float __fmaxf(float x, float y) ASCEMU_BEFORE_LIBC { return fmaxf(x, y); }
inline float __fminf(float x, float y) ASCEMU_BEFORE_LIBC { return fminf(x, y); }

inline float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
inline float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
inline int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
inline unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
