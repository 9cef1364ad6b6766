#include "isa/library/formulas.h"

#include <cmath>
#include <initializer_list>
#include <iterator>
#include <limits>

namespace ascemu::library::formula {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
constexpr float kPi = 3.14159265F;
constexpr float kLn2 = 0.693147181F;
constexpr float kLog2E = 1.44269504F;
constexpr uint32_t kExponentBits = 0x7f800000;
// Beyond this, x * x + 1 is x * x.
constexpr float kHuge = 1e9F;

// Coefficients from the constant term up.
Matrix polynomial(const Matrix& x, std::initializer_list<float> coefficients) {
  auto next = std::rbegin(coefficients);
  Matrix sum = x * *next++;
  for (; std::next(next) != std::rend(coefficients); ++next) sum = (sum + *next) * x;
  return sum + *next;
}

Matrix nearest(const Matrix& x) { return rounded(x, CastMode::Rint); }
Matrix is_odd(const Matrix& whole) { return whole - rounded(whole * 0.5F, CastMode::Floor) * 2.F; }
Matrix with_sign_of(const Matrix& size, const Matrix& x) { return abs(size) | (x & 0x80000000); }
// The first 12 digits. The product of two such parts, or of their remainders, is exact.
Matrix leading_part(const Matrix& x) { return x & 0xfffff000; }

// x * 2^n, in two steps, since 2^n itself may be out of range.
Matrix scaled(const Matrix& x, const Matrix& n) {
  const auto power = [](const Matrix& exponent) {
    return (convert(exponent + 127.F, DType::I32) << 23).as(DType::F32);
  };
  const Matrix bounded = min(max(n, -252.F), 252.F), half = nearest(bounded * 0.5F);
  const Matrix step = x * power(half);
  return step * power(bounded - half);
}

Matrix log1p(const Matrix& x) {
  const Matrix sum = x + 1.F;
  const Matrix lost = (x - (sum - 1.F)) / sum;
  return ln(sum) + select(abs(lost) < 1.F, lost, 0.F);
}

Matrix expm1(const Matrix& x) {
  const Matrix series =
      x * polynomial(x, {1, 1.F / 2, 1.F / 6, 1.F / 24, 1.F / 120, 1.F / 720, 1.F / 5040, 1.F / 40320, 1.F / 362880});
  return select(abs(x) < 0.5F, series, exp(x) - 1.F);
}

// x is `quarters` right angles and `rest`.
struct Angle {
  Matrix quarters;
  Matrix rest;
};

Angle reduce_small_angle(const Matrix& x) {
  // Pi / 2 in parts so short that their products with 16 digits are exact.
  constexpr float kParts[] = {0x1.92p+0F, 0x1.fcp-12F, -0x1.58p-21F, 0x1.1p-30F, 0x1.68c234p-39F};
  Angle angle{nearest(x * (2 / kPi)), x};
  for (const float part : kParts) angle.rest = angle.rest - angle.quarters * part;
  return angle;
}

// Adds up the fractions of exact products of x and the digits of 1 / (2 pi).
Angle reduce_any_angle(const Matrix& x) {
  constexpr uint16_t kDigits[] = {0x28b, 0xe60, 0xdb9, 0x391, 0x054, 0xa7f, 0x09d,
                                  0x5f4, 0x7d4, 0xd37, 0x703, 0x6d8, 0xa56, 0x64f};
  // Keeps the last digits in range.
  constexpr int kShift = 64;
  const Matrix small = x * std::ldexp(1.F, -kShift), high = leading_part(small), low = small - high;
  Matrix coarse = constant(x, 0), fine = coarse;
  int place = kShift;
  for (const uint16_t digits : kDigits) {
    place -= 12;
    for (const Matrix* part : {&high, &low}) {
      Matrix turns = *part * std::ldexp(static_cast<float>(digits), place);
      turns = turns - nearest(turns);
      // Multiples of 2^-16 add up exactly.
      const Matrix top = (turns + 192.F) - 192.F;
      coarse = coarse + top;
      fine = fine + (turns - top);
    }
  }
  const Matrix quarters = nearest(coarse * 4.F);
  return {quarters, ((coarse - quarters * 0.25F) + fine) * (2 * kPi)};
}

SineAndCosine sincos_of(const Angle& angle) {
  const Matrix square = angle.rest * angle.rest;
  const Matrix sine =
      angle.rest + angle.rest * square * polynomial(square, {-1.F / 6, 1.F / 120, -1.F / 5040, 1.F / 362880});
  const Matrix cosine = polynomial(square, {1, -1.F / 2, 1.F / 24, -1.F / 720, 1.F / 40320, -1.F / 3628800});
  const Matrix halves = rounded(angle.quarters * 0.5F, CastMode::Floor);
  const Condition odd = angle.quarters - halves * 2.F > 0.F;
  const Matrix sign = is_odd(halves) * -2.F + 1.F;
  return {select(odd, cosine, sine) * sign, select(odd, -sine, cosine) * sign};
}

// Of pi * x, up to their common sign.
SineAndCosine sincos_of_half_turns(const Matrix& x) {
  const Matrix fraction = x - nearest(x), quarters = nearest(fraction * 2.F);
  return sincos_of({quarters, (fraction - quarters * 0.5F) * kPi});
}

Matrix erfc_of_size(const Matrix& size) {
  const Matrix a = min(size, 10.2F);
  // Interpolates erfc(a) * exp(a * a) * (1 + 2 a) at Chebyshev points.
  const Matrix fitted = polynomial((a - 3.F) / (a + 3.F), {1.25300806F, -0.135621145F, -0.0475622894F, 0.129646612F,
                                                           -0.119272474F, 0.0682933674F, -0.023791348F, 0.00257884537F,
                                                           0.00199637573F, -0.000795749254F, -0.000276390264F}) /
                        (a * 2.F + 1.F);
  const Matrix high = leading_part(a);
  const Matrix corrected = fitted * exp((high - a) * (high + a));
  return corrected * exp(-(high * high));
}

Matrix lgamma_of_size(const Matrix& a) {
  // The recurrence brings small arguments to 2 + t.
  const Condition below_half = a < 0.5F, below_three_halves = a < 1.5F;
  const Matrix t = select(below_half, a, select(below_three_halves, a - 1.F, a - 2.F));
  const Matrix factor = select(below_half, a * (a + 1.F), select(below_three_halves, a, 1.F));
  // Interpolates lgamma(2 + t) / t at Chebyshev points.
  const Matrix near = t * polynomial(t, {0.422784336F, 0.322467074F, -0.0673523681F, 0.0205798926F, -0.00738368232F,
                                         0.0028945214F, -0.00120624471F, 0.000515793445F, -0.000203433146F,
                                         6.23507212e-05F, -1.21410285e-05F, 1.07990513e-06F}) -
                      ln(factor);
  const Matrix inverse = 1.F / a;
  const Matrix tail = inverse * polynomial(inverse * inverse, {1.F / 12, -1.F / 360, 1.F / 1260, -1.F / 1680});
  return select(a < 4.F, near, (a - 0.5F) * (ln(a) - 1.F) + (tail + 0.418938533F));
}

// log2(x) is `whole` and `fraction`, which is at most a half.
struct Logarithm {
  Matrix whole;
  Matrix fraction;
};

Logarithm split_log2(const Matrix& x) {
  const Matrix whole = nearest(ln(x) * kLog2E);
  return {whole, ln(scaled(x, -whole)) * kLog2E};
}

Matrix pow_of_size(const Matrix& a, const Matrix& y) {
  const Logarithm logarithm = split_log2(a);
  const Matrix high = leading_part(y), exact = high * logarithm.whole;
  const Matrix rest = (y - high) * logarithm.whole + y * logarithm.fraction;
  const Matrix n = nearest(exact + rest);
  const Matrix precise = scaled(exp(((exact - n) + rest) * kLn2), n);
  // The plain formula knows zeros, infinities and overflow.
  const Matrix plain = y * ln(a);
  return select(abs(plain) < 110.F, precise, exp(plain));
}

}  // namespace

SineAndCosine sincos(const Matrix& x, bool whole_range) {
  const Angle small = reduce_small_angle(x);
  if (!whole_range) return sincos_of(small);
  const Angle any = reduce_any_angle(x);
  const Condition is_small = abs(x) < 1e5F;
  return sincos_of({select(is_small, small.quarters, any.quarters), select(is_small, small.rest, any.rest)});
}

Matrix tan(const Matrix& x) {
  const SineAndCosine both = sincos(x, false);
  return both.sine / both.cosine;
}

Matrix asin(const Matrix& x) { return atan(x / sqrt((1.F - x) * (x + 1.F))); }
Matrix acos(const Matrix& x) { return atan(sqrt((1.F - x) / (x + 1.F))) * 2.F; }

Matrix atan(const Matrix& x) {
  const Matrix a = abs(x), below_one = min(a, 1.F / a);
  const Condition turned = below_one > 0.414213562F;
  const Matrix t = select(turned, (below_one - 1.F) / (below_one + 1.F), below_one), square = t * t;
  Matrix angle =
      t +
      t * square * polynomial(square, {-1.F / 3, 1.F / 5, -1.F / 7, 1.F / 9, -1.F / 11, 1.F / 13, -1.F / 15, 1.F / 17});
  angle = select(turned, angle + kPi / 4, angle);
  return with_sign_of(select(a > 1.F, kPi / 2 - angle, angle), x);
}

// Here and in cosh, the root of e^x keeps the largest results from overflowing.
Matrix sinh(const Matrix& x) {
  const Matrix a = abs(x), root = exp(a * 0.5F), square = a * a;
  const Matrix series =
      a + a * square * polynomial(square, {1.F / 6, 1.F / 120, 1.F / 5040, 1.F / 362880, 1.F / 39916800});
  return with_sign_of(select(a < 1.F, series, root * 0.5F * root - 0.5F / (root * root)), x);
}

Matrix cosh(const Matrix& x) {
  const Matrix root = exp(abs(x) * 0.5F);
  return root * 0.5F * root + 0.5F / (root * root);
}

Matrix tanh(const Matrix& x) {
  const Matrix below_one = expm1(abs(x) * -2.F);
  return with_sign_of(below_one / (below_one + 2.F), x);
}

Matrix asinh(const Matrix& x) {
  const Matrix a = abs(x), square = a * a;
  const Matrix moderate = log1p(a + square / (sqrt(square + 1.F) + 1.F));
  return with_sign_of(select(a > kHuge, ln(a) + kLn2, moderate), x);
}

Matrix acosh(const Matrix& x) {
  const Matrix above_one = x - 1.F;
  const Matrix moderate = log1p(above_one + sqrt(above_one) * sqrt(x + 1.F));
  return select(x > kHuge, ln(x) + kLn2, moderate);
}

Matrix atanh(const Matrix& x) {
  const Matrix a = abs(x);
  return with_sign_of(log1p((a + a) / (1.F - a)) * 0.5F, x);
}

Matrix erf(const Matrix& x) {
  const Matrix a = abs(x);
  const Matrix series =
      polynomial(a * a, {1, -1.F / 3, 1.F / 10, -1.F / 42, 1.F / 216, -1.F / 1320, 1.F / 9360, -1.F / 75600});
  return with_sign_of(select(a < 0.6F, a * series * 1.12837917F, 1.F - erfc_of_size(a)), x);
}

Matrix erfc(const Matrix& x) {
  const Matrix tail = erfc_of_size(abs(x));
  return select(x < 0.F, 2.F - tail, tail);
}

Matrix lgamma(const Matrix& x) {
  const Matrix a = abs(x), direct = lgamma_of_size(a);
  const Matrix sine = abs(sincos_of_half_turns(a).sine);
  const Matrix reflected = select(sine > 0.F, -(ln(sine * (1 / kPi)) + ln(a) + direct), kInfinity);
  return select(x < 0.F, reflected, direct);
}

Matrix digamma(const Matrix& x) {
  constexpr int kSteps = 6;
  const Condition negative = x < 0.F;
  const Matrix a = select(negative, 1.F - x, x);
  // The recurrence takes the argument up to where the asymptotic series holds.
  const Matrix far = a + static_cast<float>(kSteps), inverse = 1.F / far, square = inverse * inverse;
  Matrix sum = inverse * 0.5F + square * polynomial(square, {1.F / 12, -1.F / 120, 1.F / 252});
  for (int step = kSteps - 1; step > 0; --step) sum = sum + 1.F / (a + static_cast<float>(step));
  const Matrix direct = (ln(far) - sum) - 1.F / a;
  const SineAndCosine both = sincos_of_half_turns(x);
  return select(negative, select(both.sine == 0.F, kNan, direct - both.cosine / both.sine * kPi), direct);
}

Matrix log2(const Matrix& x) {
  const Logarithm logarithm = split_log2(x);
  return select(abs(logarithm.whole) < kInfinity, logarithm.whole + logarithm.fraction, logarithm.whole);
}

Matrix log10(const Matrix& x) { return ln(x) / 2.30258509F; }

Matrix taylor_exp(const Matrix& x, uint32_t terms) {
  if (terms == 0) return exp(x);
  const Matrix bounded = min(max(x, -200.F), 200.F), whole = rounded(bounded, CastMode::Floor);
  const Matrix fraction = bounded - whole;
  Matrix term = fraction, sum = fraction + 1.F;
  for (uint32_t n = 2; n <= terms; ++n) {
    term = term * fraction * (1.F / static_cast<float>(n));
    sum = sum + term;
  }
  return exp(whole) * sum;
}

Matrix pow(const Matrix& x, const Matrix& y) {
  const Matrix a = abs(x);
  Matrix result = select(a == 1.F, 1.F, pow_of_size(a, y));
  result = select(is_odd(y) == 1.F, with_sign_of(result, x), result);
  const Matrix of_negative = select(a == kInfinity, result, select(nearest(y) == y, result, kNan));
  return select(y == 0.F, 1.F, select(x < 0.F, of_negative, result));
}

Matrix hypot(const Matrix& x, const Matrix& y) {
  const Matrix a = abs(x), b = abs(y), larger = max(a, b);
  const Matrix scale = select(larger > 0x1p50F, 0x1p-70F, select(larger < 0x1p-50F, 0x1p100F, constant(a, 1)));
  const Matrix first = a * scale, second = b * scale;
  const Matrix length = sqrt(first * first + second * second) / scale;
  return select(a == kInfinity, a, select(b == kInfinity, b, length));
}

Matrix fmod(const Matrix& x, const Matrix& y, uint32_t rounds) {
  const Matrix a = abs(x), b = abs(y);
  const Matrix normal = select(b < 0x1p-100F, b * 0x1p30F, b);
  const Matrix digits = normal / (normal & kExponentBits) * 0x1p-10F;
  Matrix rest = a;
  for (uint32_t round = 0; round < rounds; ++round) {
    // A multiple of b that leaves a quotient of 11 digits at most.
    const Matrix divisor = max(b, digits * (rest & kExponentBits));
    const Matrix quotient = rounded(rest / divisor, CastMode::Trunc), high = leading_part(divisor);
    rest = (rest - quotient * high) - quotient * (divisor - high);
    rest = select(rest < 0.F, rest + divisor, rest);
  }
  return with_sign_of(select(a < b, a, rest), x);
}

}  // namespace ascemu::library::formula
