// Where the register API computes as the tensor API does, it uses the same kernels. These are the others.

#include <cmath>

#include "emu/execute/regs/lane_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "emu/execute/regs/float_kernels_simd.cpp"
#include <hwy/foreach_target.h>

#include "emu/execute/lanes/element_inl.h"
#include "emu/execute/lanes/math_inl.h"

HWY_BEFORE_NAMESPACE();
namespace ascemu::HWY_NAMESPACE {
namespace {

template <DType kType>
HWY_INLINE Floats flushed(Floats value) {
  const Floats least_normal = splat(kType == DType::F16 ? 0x1p-14F : 0x1p-126F);
  return hn::IfThenElse(hn::Lt(hn::Abs(value), least_normal), hn::And(value, splat(-0.0F)), value);
}

// Highway's MulAdd rounds twice on a target without the instruction.
HWY_INLINE Floats fused_in_floats(Floats a, Floats b, Floats c) {
  if constexpr (HWY_NATIVE_FMA != 0) return hn::MulAdd(a, b, c);
  float lanes[3][kFloatLanes];
  hn::StoreU(a, FloatTag(), lanes[0]);
  hn::StoreU(b, FloatTag(), lanes[1]);
  hn::StoreU(c, FloatTag(), lanes[2]);
  for (size_t i = 0; i < kFloatLanes; ++i) lanes[0][i] = std::fma(lanes[0][i], lanes[1][i], lanes[2][i]);
  return hn::LoadU(FloatTag(), lanes[0]);
}

// For a narrow type the product is exact, and the sum is rounded to odd so that storing it rounds only once.
template <DType kType>
HWY_INLINE Floats fused(Floats a, Floats b, Floats c) {
  const Floats sum = fused_in_floats(a, b, c);
  if constexpr (kType == DType::F32) return sum;
  const Floats product = hn::Mul(a, b);
  const Floats of_c = hn::Sub(sum, product);
  const Floats error = hn::Add(hn::Sub(product, hn::Sub(sum, of_c)), hn::Sub(c, of_c));
  const Words went_outwards = hn::ShiftRight<31>(as_words(hn::Xor(error, sum)));
  const Floats odd = as_floats(hn::Or(hn::Sub(as_words(sum), went_outwards), splat_word(1)));
  return hn::IfThenElse(hn::Gt(hn::Abs(error), splat(0)), odd, sum);
}

template <RegOp kOp, DType kTo, DType kFrom>
HWY_INLINE Floats register_lane(Floats a, Floats b, Floats old, Rounding rounding) {
  using enum RegOp;
  if constexpr (kOp == Add) return hn::Add(a, b);
  if constexpr (kOp == Sub) return hn::Sub(a, b);
  if constexpr (kOp == Mul || kOp == MulsCast) return hn::Mul(a, b);
  if constexpr (kOp == Max) return maximum(a, b);
  if constexpr (kOp == Min) return minimum(a, b);
  if constexpr (kOp == Neg) return hn::Neg(a);
  if constexpr (kOp == AbsSub) return hn::Abs(hn::Sub(a, b));
  if constexpr (kOp == MulAddDst) return fused<kTo>(a, b, old);
  if constexpr (kOp == MulDstAdd) return fused<kTo>(old, a, b);
  // The sum turns -0 into +0.
  if constexpr (kOp == Truncate) return hn::Add(round_whole(a, rounding), splat(0));
  if constexpr (kOp == ExpSub) return flushed<kTo>(exponential(hn::Sub(a, b)));
  if constexpr (kOp == Exp) return flushed<kTo>(exponential(a));
  if constexpr (kOp == Ln) return logarithm(flushed<kFrom>(a));
  if constexpr (kOp == Sqrt) return hn::Sqrt(flushed<kFrom>(a));
  if constexpr (kOp == Div) return flushed<kTo>(hn::Div(flushed<kFrom>(a), flushed<kFrom>(b)));
}

template <RegOp kOp, DType kTo, DType kFrom = kTo>
void register_lanes(const KernelArgs& shared) {
  constexpr bool kReadsDst = kOp == RegOp::MulAddDst || kOp == RegOp::MulDstAdd;
  // A copy, which stores to dst cannot change.
  const KernelArgs args = shared;
  for (size_t i = 0; i < args.count; i += kFloatLanes) {
    const Floats a = load_as_floats<kFrom>(args.src0, i);
    const Floats old = kReadsDst ? load_as_floats<kTo>(args.src2, i) : a;
    store_from_floats<kTo>(register_lane<kOp, kTo, kFrom>(a, load_as_floats<kFrom>(args.src1, i), old, args.rounding),
                           args.dst, i, kOp == RegOp::MulsCast ? Rounding::Round : Rounding::Rint, args.saturate);
  }
}

template <RegOp kOp, DType... kTypes>
LaneKernel in_types(DType type) {
  LaneKernel found = nullptr;
  ((found = type == kTypes ? register_lanes<kOp, kTypes> : found), ...);
  return found;
}

}  // namespace

LaneKernel find_register_floats(const RegCode& code, const KernelArgs& args) {
  using enum RegOp;
  using enum DType;
  const DType type = code.type;
  const bool keeps = code.has(RegCode::kKeepSubnormals);
  const auto common = [&](LaneOp op) { return arithmetic_kernel(op, args); };
  switch (code.op) {
    case Add: return type == BF16 ? register_lanes<Add, BF16> : common(LaneOp::Add);
    case Sub: return type == BF16 ? register_lanes<Sub, BF16> : common(LaneOp::Sub);
    case Mul: return type == BF16 ? register_lanes<Mul, BF16> : common(LaneOp::Mul);
    case Max: return type == BF16 ? register_lanes<Max, BF16> : common(LaneOp::Max);
    case Min: return type == BF16 ? register_lanes<Min, BF16> : common(LaneOp::Min);
    case Prelu: return common(LaneOp::LeakyRelu);
    case Abs: return common(LaneOp::Abs);
    case Relu: return common(LaneOp::Relu);
    case Div: return keeps ? common(LaneOp::Div) : in_types<Div, F16, F32>(type);
    case Exp: return keeps ? common(LaneOp::Exp) : in_types<Exp, F16, F32>(type);
    case Ln: return keeps ? common(LaneOp::Ln) : in_types<Ln, F16, F32>(type);
    case Sqrt: return keeps ? common(LaneOp::Sqrt) : in_types<Sqrt, F16, F32>(type);
    case Neg: return in_types<Neg, F16, F32>(type);
    case AbsSub: return in_types<AbsSub, F16, F32>(type);
    case ExpSub: return type == code.from ? in_types<ExpSub, F16, F32>(type) : register_lanes<ExpSub, F32, F16>;
    case MulAddDst: return in_types<MulAddDst, F16, BF16, F32>(type);
    case MulDstAdd: return in_types<MulDstAdd, F16, BF16, F32>(type);
    case Truncate: return in_types<Truncate, F16, BF16, F32>(type);
    case MulsCast: return register_lanes<MulsCast, F16, F32>;
    default: return nullptr;
  }
}

}  // namespace ascemu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascemu {

HWY_EXPORT(find_register_floats);

LaneKernel regs::float_lane_kernel(const RegCode& code, const KernelArgs& args) {
  return HWY_DYNAMIC_DISPATCH(find_register_floats)(code, args);
}

}  // namespace ascemu
#endif
