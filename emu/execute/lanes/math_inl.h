// Float functions in plain IEEE steps, so that every target gives the same bits. Highway includes this once for each
// target.
#if defined(ASCEMU_LANES_MATH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ASCEMU_LANES_MATH_INL_H
#undef ASCEMU_LANES_MATH_INL_H
#else
#define ASCEMU_LANES_MATH_INL_H
#endif

#include "emu/execute/float_inl.h"

HWY_BEFORE_NAMESPACE();
namespace ascemu::HWY_NAMESPACE {

inline constexpr uint32_t kInfinityBits = 0x7f800000;

HWY_INLINE Floats infinity() { return as_floats(splat_word(kInfinityBits)); }
HWY_INLINE Floats not_a_number() { return as_floats(splat_word(kNan32)); }
HWY_INLINE Floats power_of_two(Ints exponent) {
  return hn::BitCast(FloatTag(), hn::ShiftLeft<23>(hn::Add(exponent, hn::Set(IntTag(), 127))));
}

// Coefficients from the constant term up.
template <class... Rest>
HWY_INLINE Floats polynomial(Floats x, float first, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return splat(first);
  } else {
    return hn::Add(splat(first), hn::Mul(x, polynomial(x, rest...)));
  }
}

// ln 2 in two parts; the first has so few bits that its product with an exponent is exact.
inline constexpr float kLn2High = 0.693359375F;
inline constexpr float kLn2Low = -2.12194440e-4F;

HWY_INLINE Floats exponential(Floats input) {
  // Masked softmax inputs are far below the range, and underflowing arithmetic is slow.
  const auto usable = hn::Gt(input, splat(-104));
  const Floats x = hn::Min(hn::IfThenElseZero(usable, input), splat(89));
  const Floats shifter = splat(0x1.8p23F);
  const Floats shifted = hn::Add(hn::Mul(x, splat(1.44269504F)), shifter);
  const Floats n = hn::Sub(shifted, shifter);
  const Floats high = hn::Sub(x, hn::Mul(n, splat(kLn2High)));
  const Floats low = hn::Mul(n, splat(kLn2Low));
  const Floats r = hn::Sub(high, low);
  const Floats series = polynomial(r, 1.F / 2, 1.F / 6, 1.F / 24, 1.F / 120, 1.F / 720, 1.F / 5040, 1.F / 40320);
  const Floats reduced = hn::Add(splat(1), hn::Add(high, hn::Sub(hn::Mul(hn::Mul(r, r), series), low)));
  // In two steps, since 2^n itself may be out of range.
  const Ints exponent = hn::BitCast(IntTag(), hn::Sub(as_words(shifted), as_words(shifter)));
  const Ints part = hn::ShiftRight<1>(exponent);
  const Floats result = hn::Mul(hn::Mul(reduced, power_of_two(part)), power_of_two(hn::Sub(exponent, part)));
  return hn::IfThenElse(usable, result, hn::IfThenElseZero(hn::IsNaN(input), input));
}

HWY_INLINE Floats logarithm(Floats x) {
  const auto subnormal = hn::Lt(x, splat(0x1p-126F));
  const Words bits = as_words(hn::IfThenElse(subnormal, hn::Mul(x, splat(0x1p24F)), x));
  // x = 2^n * (1 + f), with 1 + f between sqrt(1/2) and sqrt(2).
  const Ints exponent = hn::ShiftRight<23>(hn::BitCast(IntTag(), hn::Sub(bits, as_words(splat(0.70710678F)))));
  const Floats f = hn::Sub(as_floats(hn::Sub(bits, hn::ShiftLeft<23>(hn::BitCast(WordTag(), exponent)))), splat(1));
  const Floats n = hn::Sub(hn::ConvertTo(FloatTag(), exponent), hn::IfThenElseZero(subnormal, splat(24)));
  // ln(1 + f) = 2 atanh(s), arranged so that the exact f is added last.
  const Floats s = hn::Div(f, hn::Add(splat(2), f));
  const Floats z = hn::Mul(s, s);
  const Floats series = hn::Mul(z, polynomial(z, 2.F / 3, 2.F / 5, 2.F / 7, 2.F / 9, 2.F / 11));
  const Floats half_square = hn::Mul(splat(0.5F), hn::Mul(f, f));
  const Floats small = hn::Add(hn::Mul(s, hn::Add(half_square, series)), hn::Mul(n, splat(kLn2Low)));
  const Floats result = hn::Add(hn::Add(hn::Sub(small, half_square), f), hn::Mul(n, splat(kLn2High)));
  const Floats special = hn::IfThenElse(hn::Eq(x, splat(0)), hn::Neg(infinity()), not_a_number());
  return hn::IfThenElse(hn::Gt(x, splat(0)), hn::IfThenElse(hn::IsInf(x), x, result), special);
}

// The card's Reciprocal and Rsqrt are table estimates: `exact` at the middle of an interval of inputs that share
// their first `kInputBits` fraction bits, rounded to 8 fraction bits.
template <int kInputBits, Floats (*exact)(Floats)>
HWY_INLINE Floats table_estimate(Floats x, float undo_scaling) {
  // Keeps the input and the result normal.
  const auto tiny = hn::Lt(hn::Abs(x), splat(0x1p-100F));
  const auto huge = hn::Gt(hn::Abs(x), splat(0x1p100F));
  const auto factor = [&](float up) HWY_ATTR {
    return hn::IfThenElse(tiny, splat(up), hn::IfThenElse(huge, splat(1 / up), splat(1)));
  };
  constexpr uint32_t kMiddle = 1U << (22 - kInputBits);
  const Words bits = as_words(hn::Mul(x, factor(0x1p32F)));
  const Floats middle = as_floats(hn::Or(hn::AndNot(splat_word(2 * kMiddle - 1), bits), splat_word(kMiddle)));
  const auto ordinary = hn::AndNot(hn::Eq(x, splat(0)), hn::IsFinite(x));
  const Floats value = exact(hn::IfThenElse(ordinary, middle, x));
  const Floats rounded = as_floats(hn::ShiftLeft<15>(round_off<15>(as_words(value))));
  return hn::IfThenElse(hn::IsNaN(value), value, hn::Mul(rounded, factor(undo_scaling)));
}

HWY_INLINE Floats inverse(Floats x) { return hn::Div(splat(1), x); }
HWY_INLINE Floats inverse_root(Floats x) { return inverse(hn::Sqrt(x)); }
HWY_INLINE Floats reciprocal_estimate(Floats x) { return table_estimate<8, inverse>(x, 0x1p32F); }
HWY_INLINE Floats rsqrt_estimate(Floats x) { return table_estimate<7, inverse_root>(x, 0x1p16F); }

// NaN wins, and +0 is greater than -0.
HWY_INLINE Floats maximum(Floats a, Floats b) {
  const Floats larger = hn::IfThenElse(hn::Eq(a, b), hn::And(a, b), hn::IfThenElse(hn::Gt(a, b), a, b));
  return hn::IfThenElse(hn::IsNaN(a), a, larger);
}
HWY_INLINE Floats minimum(Floats a, Floats b) { return hn::Neg(maximum(hn::Neg(a), hn::Neg(b))); }
HWY_INLINE Floats relu(Floats x) { return hn::IfThenZeroElse(hn::Le(x, splat(0)), x); }

}  // namespace ascemu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
