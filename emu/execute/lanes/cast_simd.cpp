#include <algorithm>

#include "emu/execute/lanes/families.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "emu/execute/lanes/cast_simd.cpp"
#include <hwy/foreach_target.h>

#include "emu/execute/lanes/element_inl.h"

HWY_BEFORE_NAMESPACE();
namespace ascemu::HWY_NAMESPACE {
namespace {

// Through float, which holds every source exactly but int32_t.
template <DType kTo, DType kFrom>
void cast_lanes(const KernelArgs& shared) {
  // A copy, which stores to dst cannot change.
  const KernelArgs args = shared;
  for (size_t i = 0; i < args.count; i += kFloatLanes) {
    Floats value = load_as_floats<kFrom>(args.src0, i);
    // float to float rounds to a whole number, and the sum turns -0 into +0.
    if constexpr (kTo == kFrom) value = hn::Add(round_whole(value, args.rounding), splat(0));
    store_from_floats<kTo>(value, args.dst, i, args.rounding, args.saturate);
  }
}

// Both parts of the split are exact, and so is the error of their sum.
void round_integers_to_floats(const KernelArgs& shared) {
  const KernelArgs args = shared;
  for (size_t i = 0; i < args.count; i += kFloatLanes) {
    const Ints value = load_ints<DType::I32>(args.src0, i);
    const Ints low_bits = hn::And(value, hn::Set(IntTag(), 0xff));
    const Floats high = hn::ConvertTo(FloatTag(), hn::Sub(value, low_bits));
    const Floats low = hn::ConvertTo(FloatTag(), low_bits);
    const Floats nearest = hn::Add(high, low);
    const auto negative = hn::Lt(nearest, splat(0));
    const Floats error = hn::Add(hn::Sub(high, nearest), low);
    const Floats outwards = hn::IfThenElse(negative, hn::Neg(error), error);
    const Floats further = as_floats(hn::Add(as_words(nearest), splat_word(1)));
    const Floats nearer = as_floats(hn::Sub(as_words(nearest), splat_word(1)));
    const Floats inner = hn::IfThenElse(hn::Lt(outwards, splat(0)), nearer, nearest);
    const Floats outer = hn::IfThenElse(hn::Gt(outwards, splat(0)), further, nearest);
    Floats result = inner;
    if (args.rounding == Rounding::Floor) result = hn::IfThenElse(negative, outer, inner);
    if (args.rounding == Rounding::Ceil) result = hn::IfThenElse(negative, inner, outer);
    if (args.rounding == Rounding::Odd) {
      const auto odd = hn::TestBit(as_words(inner), splat_word(1));
      result = hn::IfThenElse(hn::RebindMask(FloatTag(), odd), inner, outer);
    }
    if (args.rounding == Rounding::Round) {
      result = hn::IfThenElse(hn::Eq(hn::Sub(outer, nearest), hn::Add(error, error)), outer, nearest);
    }
    store_floats<DType::F32>(result, args.dst + i * sizeof(float), false);
  }
}

void dequantize_lanes(const KernelArgs& shared) {
  const KernelArgs args = shared;
  const Floats scale = splat(float_from_bits(DType::F16, args.scalar));
  for (size_t i = 0; i < args.count; i += kFloatLanes) {
    const Floats value = hn::Mul(load_as_floats<DType::I32>(args.src0, i), scale);
    store_from_floats<DType::F16>(value, args.dst, i, Rounding::Rint, args.saturate);
  }
}

template <class To, class From>
void resize_integers(const KernelArgs& args) {
  const auto* from = reinterpret_cast<const From*>(args.src0);
  std::transform(from, from + args.count, reinterpret_cast<To*>(args.dst),
                 [](int64_t value) { return static_cast<To>(std::clamp<int64_t>(value, INT32_MIN, INT32_MAX)); });
}

template <DType kFrom, DType... kTo>
LaneKernel cast_from(DType to) {
  LaneKernel found = nullptr;
  ((found = to == kTo ? cast_lanes<kTo, kFrom> : found), ...);
  return found;
}

}  // namespace

LaneKernel find_cast(const KernelArgs& args) {
  using enum DType;
  if (args.op == LaneOp::Dequantize) return dequantize_lanes;
  switch (args.src_type) {
    case I4: return cast_from<I4, F16>(args.dst_type);
    case I8: return cast_from<I8, F16>(args.dst_type);
    case U8: return cast_from<U8, F16>(args.dst_type);
    case I16: return cast_from<I16, F16, F32>(args.dst_type);
    case I64: return args.dst_type == I32 ? resize_integers<int32_t, int64_t> : nullptr;
    case I32:
      if (args.dst_type == I64) return resize_integers<int64_t, int32_t>;
      if (args.rounding == Rounding::Rint) return cast_from<I32, I16, F32>(args.dst_type);
      return args.dst_type == F32 ? round_integers_to_floats : nullptr;
    case F16: return cast_from<F16, I4, I8, U8, I16, I32, F32>(args.dst_type);
    case BF16: return cast_from<BF16, I32, F32>(args.dst_type);
    case F32: return cast_from<F32, I16, I32, F16, BF16, F32>(args.dst_type);
    default: return nullptr;
  }
}

}  // namespace ascemu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascemu {

HWY_EXPORT(find_cast);

LaneKernel cast_kernel(const KernelArgs& args) { return HWY_DYNAMIC_DISPATCH(find_cast)(args); }

}  // namespace ascemu
#endif
