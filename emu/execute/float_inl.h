// Loads and stores of the float types, for *_simd.cpp files. Highway includes this once for each target.
#if defined(ASCEMU_FLOAT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ASCEMU_FLOAT_INL_H
#undef ASCEMU_FLOAT_INL_H
#else
#define ASCEMU_FLOAT_INL_H
#endif

#include <hwy/highway.h>

#include "emu/execute/convert.h"

HWY_BEFORE_NAMESPACE();
namespace ascemu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::ScalableTag<float>;
using WordTag = hn::RebindToUnsigned<FloatTag>;
using IntTag = hn::RebindToSigned<FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Words = hn::Vec<WordTag>;
using Ints = hn::Vec<IntTag>;
inline constexpr size_t kFloatLanes = hn::MaxLanes(FloatTag());
inline constexpr float kLargestHalf = 65504;
// Highway's own half conversions are right only where the processor has them.
inline constexpr bool kNativeHalf = HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2;

HWY_INLINE Floats splat(float value) { return hn::Set(FloatTag(), value); }
HWY_INLINE Words splat_word(uint32_t value) { return hn::Set(WordTag(), value); }
HWY_INLINE Words as_words(Floats value) { return hn::BitCast(WordTag(), value); }
HWY_INLINE Floats as_floats(Words value) { return hn::BitCast(FloatTag(), value); }

HWY_INLINE Floats canonical(Floats value) {
  return hn::IfThenElse(hn::IsNaN(value), as_floats(splat_word(kNan32)), value);
}

// Limits the magnitude to `most`, and turns NaN into 0.
HWY_INLINE Floats saturated(Floats value, float most) {
  return hn::Min(hn::Max(hn::IfThenZeroElse(hn::IsNaN(value), value), splat(-most)), splat(most));
}

HWY_INLINE Floats decode_half(Words bits) {
  const Floats scaled = hn::Mul(as_floats(hn::ShiftLeft<13>(hn::And(bits, splat_word(0x7fff)))), splat(0x1p112F));
  const Floats special = hn::IfThenElseZero(hn::Ge(scaled, splat(0x1p16F)), as_floats(splat_word(0x7f800000)));
  return hn::Or(hn::Or(scaled, special), as_floats(hn::ShiftLeft<16>(hn::And(bits, splat_word(0x8000)))));
}

// Drops the low `kDropped` bits, with ties to even.
template <int kDropped>
HWY_INLINE Words round_off(Words bits) {
  const Words odd = hn::And(hn::ShiftRight<kDropped>(bits), splat_word(1));
  return hn::ShiftRight<kDropped>(hn::Add(hn::Add(bits, odd), splat_word((1U << (kDropped - 1)) - 1)));
}

// Right for every value but NaN.
HWY_INLINE Words encode_half(Floats value) {
  const Floats magnitude = hn::Min(hn::Abs(value), splat(0x1p16F));
  // Adding 0.5 leaves a subnormal half in the lowest bits, rounded.
  const Words small = hn::Sub(as_words(hn::Add(magnitude, splat(0.5F))), as_words(splat(0.5F)));
  const Words normal = round_off<13>(hn::Sub(as_words(magnitude), splat_word(112U << 23)));
  const Words bits = hn::IfThenElse(hn::RebindMask(WordTag(), hn::Lt(magnitude, splat(0x1p-14F))), small, normal);
  return hn::Or(bits, hn::And(hn::ShiftRight<16>(as_words(value)), splat_word(0x8000)));
}

// Both take kFloatLanes elements.
template <DType kType>
HWY_INLINE Floats load_floats(const std::byte* from) {
  if constexpr (kType == DType::F32) {
    return hn::LoadU(FloatTag(), reinterpret_cast<const float*>(from));
  } else if constexpr (kType == DType::F16 && kNativeHalf) {
    const hn::Rebind<hwy::float16_t, FloatTag> halves;
    return hn::PromoteTo(FloatTag(), hn::LoadU(halves, reinterpret_cast<const hwy::float16_t*>(from)));
  } else {
    const hn::Rebind<uint16_t, FloatTag> shorts;
    const Words bits = hn::PromoteTo(WordTag(), hn::LoadU(shorts, reinterpret_cast<const uint16_t*>(from)));
    return kType == DType::F16 ? decode_half(bits) : as_floats(hn::ShiftLeft<16>(bits));
  }
}

template <DType kType>
HWY_INLINE void store_floats(Floats value, std::byte* to, bool saturate) {
  if (kType != DType::F32 && HWY_UNLIKELY(saturate))
    value = saturated(value, kType == DType::F16 ? kLargestHalf : 0x1.fep127F);
  if constexpr (kType == DType::F32) {
    hn::StoreU(canonical(value), FloatTag(), reinterpret_cast<float*>(to));
  } else if constexpr (kType == DType::F16 && kNativeHalf) {
    const hn::Rebind<hwy::float16_t, FloatTag> halves;
    hn::StoreU(hn::DemoteTo(halves, canonical(value)), halves, reinterpret_cast<hwy::float16_t*>(to));
  } else {
    const Words rounded = kType == DType::F16 ? encode_half(value) : round_off<16>(as_words(value));
    const Words bits = hn::IfThenElse(hn::RebindMask(WordTag(), hn::IsNaN(value)), splat_word(kNan16), rounded);
    const hn::Rebind<uint16_t, FloatTag> shorts;
    hn::StoreU(hn::DemoteTo(shorts, hn::BitCast(IntTag(), bits)), shorts, reinterpret_cast<uint16_t*>(to));
  }
}

}  // namespace ascemu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
