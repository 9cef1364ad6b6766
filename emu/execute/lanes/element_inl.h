// Loads and stores of kFloatLanes elements of any type up to 32 bits. Highway includes this once for each target.
#if defined(ASCEMU_LANES_ELEMENT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ASCEMU_LANES_ELEMENT_INL_H
#undef ASCEMU_LANES_ELEMENT_INL_H
#else
#define ASCEMU_LANES_ELEMENT_INL_H
#endif

#include "emu/execute/float_inl.h"

HWY_BEFORE_NAMESPACE();
namespace ascemu::HWY_NAMESPACE {

// Zero-extended or sign-extended, as the type is.
template <DType kType>
HWY_INLINE Ints load_ints(const std::byte* array, size_t index) {
  const auto extend = [&](auto element) HWY_ATTR {
    using Element = decltype(element);
    const hn::Rebind<Element, FloatTag> tag;
    return hn::PromoteTo(IntTag(), hn::LoadU(tag, reinterpret_cast<const Element*>(array) + index));
  };
  if constexpr (kType == DType::I4) {
    int32_t lanes[kFloatLanes];
    for (size_t i = 0; i < kFloatLanes; ++i) {
      lanes[i] = ((static_cast<int32_t>(array[(index + i) / 2]) >> (index + i) % 2 * 4 & 0xf) ^ 8) - 8;
    }
    return hn::LoadU(IntTag(), lanes);
  } else if constexpr (bits_of(kType) == 8) {
    return extend(std::conditional_t<kType == DType::I8, int8_t, uint8_t>());
  } else if constexpr (bits_of(kType) == 16) {
    return extend(std::conditional_t<kType == DType::I16, int16_t, uint16_t>());
  } else {
    return hn::LoadU(IntTag(), reinterpret_cast<const int32_t*>(array) + index);
  }
}

// Saturates.
template <DType kType>
HWY_INLINE void store_ints(Ints value, std::byte* array, size_t index) {
  const auto demote = [&](auto element) HWY_ATTR {
    using Element = decltype(element);
    const hn::Rebind<Element, FloatTag> tag;
    hn::StoreU(hn::DemoteTo(tag, value), tag, reinterpret_cast<Element*>(array) + index);
  };
  if constexpr (kType == DType::I4) {
    int32_t lanes[kFloatLanes];
    hn::StoreU(hn::Min(hn::Max(value, hn::Set(IntTag(), -8)), hn::Set(IntTag(), 7)), IntTag(), lanes);
    for (size_t i = 0; i < kFloatLanes; ++i) {
      std::byte& pair = array[(index + i) / 2];
      const auto nibble = static_cast<std::byte>(lanes[i] & 0xf);
      pair = (index + i) % 2 == 0 ? nibble : pair | nibble << 4;
    }
  } else if constexpr (bits_of(kType) == 8) {
    // Highway's demotion to uint8_t is wrong above 32767 on x86.
    value = hn::Min(value, hn::Set(IntTag(), UINT8_MAX));
    demote(std::conditional_t<kType == DType::I8, int8_t, uint8_t>());
  } else if constexpr (bits_of(kType) == 16) {
    demote(std::conditional_t<kType == DType::I16, int16_t, uint16_t>());
  } else {
    hn::StoreU(value, IntTag(), reinterpret_cast<int32_t*>(array) + index);
  }
}

template <DType kType>
HWY_INLINE Floats load_as_floats(const std::byte* array, size_t index) {
  if constexpr (is_float(kType)) {
    return load_floats<kType>(array + index * bytes_of(kType));
  } else {
    return hn::ConvertTo(FloatTag(), load_ints<kType>(array, index));
  }
}

// To a whole number, keeping the sign.
HWY_INLINE Floats round_whole(Floats x, Rounding rounding) {
  const Floats magnitude = hn::Abs(x);
  const Floats shifter = splat(0x1p23F);
  const Floats nearest =
      hn::IfThenElse(hn::Lt(magnitude, shifter), hn::Sub(hn::Add(magnitude, shifter), shifter), magnitude);
  if (rounding == Rounding::Rint) return hn::CopySignToAbs(nearest, x);
  const Floats below = hn::Sub(nearest, hn::IfThenElseZero(hn::Gt(nearest, magnitude), splat(1)));
  const auto inexact = hn::Gt(magnitude, below);
  auto up = hn::Lt(x, x);
  if (rounding == Rounding::Floor) up = hn::And(inexact, hn::Lt(x, splat(0)));
  if (rounding == Rounding::Ceil) up = hn::And(inexact, hn::Gt(x, splat(0)));
  if (rounding == Rounding::Round) up = hn::Ge(hn::Sub(magnitude, below), splat(0.5F));
  if (rounding == Rounding::Odd) {
    const auto odd = hn::TestBit(as_words(hn::Add(below, shifter)), splat_word(1));
    up = hn::AndNot(hn::RebindMask(FloatTag(), odd), inexact);
  }
  return hn::CopySignToAbs(hn::Add(below, hn::IfThenElseZero(up, splat(1))), x);
}

// To a value that half or bfloat16_t holds exactly, or to one that overflows it.
template <DType kType>
HWY_INLINE Floats round_directed(Floats x, Rounding rounding) {
  constexpr bool kHalf = kType == DType::F16;
  const Floats binade = hn::Max(hn::And(x, as_floats(splat_word(0x7f800000))), splat(kHalf ? 0x1p-14F : 0x1p-126F));
  const Floats step = hn::Mul(binade, splat(kHalf ? 0x1p-10F : 0x1p-7F));
  Floats result = hn::Mul(round_whole(hn::Div(x, step), rounding), step);
  if (kHalf && rounding != Rounding::Round) {
    if (rounding != Rounding::Ceil) result = hn::Min(result, splat(kLargestHalf));
    if (rounding != Rounding::Floor) result = hn::Max(result, splat(-kLargestHalf));
  }
  return hn::IfThenElse(hn::IsFinite(x), result, x);
}

// Integers saturate, and take NaN as 0.
template <DType kType>
HWY_INLINE void store_from_floats(Floats value, std::byte* array, size_t index, Rounding rounding, bool saturate) {
  if constexpr (is_float(kType)) {
    if (kType != DType::F32 && rounding != Rounding::Rint) value = round_directed<kType>(value, rounding);
    store_floats<kType>(value, array + index * bytes_of(kType), saturate);
  } else {
    const Floats whole = round_whole(hn::IfThenZeroElse(hn::IsNaN(value), value), rounding);
    store_ints<kType>(hn::ConvertTo(IntTag(), whole), array, index);
  }
}

}  // namespace ascemu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
