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
      return args.rounding == Rounding::Rint ? cast_from<I32, I16, F32>(args.dst_type) : nullptr;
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
