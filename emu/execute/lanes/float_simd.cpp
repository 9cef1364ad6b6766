#include <cmath>

#include "emu/execute/lanes/families.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "emu/execute/lanes/float_simd.cpp"
#include <hwy/foreach_target.h>

#include "emu/execute/lanes/element_inl.h"
#include "emu/execute/lanes/math_inl.h"

HWY_BEFORE_NAMESPACE();
namespace ascemu::HWY_NAMESPACE {
namespace {

// A result as a lane of `kType` would hold it, for the first step of a compound operation.
template <DType kType>
HWY_INLINE Floats intermediate(Floats value, bool saturate) {
  if constexpr (kType != DType::F16) return value;
  std::byte halves[kFloatLanes * sizeof(float)];
  store_floats<DType::F16>(value, halves, saturate);
  return load_floats<DType::F16>(halves);
}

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

// How a chip computes where chips differ. See LaneForm.
enum class Manner : uint8_t { Estimating, Exact, Flushing };

// A float holds over twice the digits of a half, so rounding its sum, product, quotient or root again is exact.
template <LaneOp kOp, Manner kManner, DType kTo, DType kFrom>
HWY_INLINE Floats float_lane(Floats a, Floats b, Floats old, const KernelArgs& args) {
  using enum LaneOp;
  constexpr bool kEstimates = kManner == Manner::Estimating;
  const auto in = [](Floats value) HWY_ATTR { return kManner == Manner::Flushing ? flushed<kFrom>(value) : value; };
  const auto out = [](Floats value) HWY_ATTR { return kManner == Manner::Flushing ? flushed<kTo>(value) : value; };
  [[maybe_unused]] const auto quotient = [&](Floats x, Floats y) HWY_ATTR { return out(hn::Div(in(x), in(y))); };
  [[maybe_unused]] const auto product_plus = [&](Floats x, Floats y, Floats z) HWY_ATTR {
    if constexpr (kEstimates) return hn::Add(intermediate<kTo>(hn::Mul(x, y), args.saturate), z);
    if constexpr (!kEstimates) return fused<kTo>(x, y, z);
  };
  if constexpr (kOp == Add) return hn::Add(a, b);
  if constexpr (kOp == Sub) return hn::Sub(a, b);
  if constexpr (kOp == Mul || kOp == MulsCast) return hn::Mul(a, b);
  if constexpr (kOp == Div) return quotient(a, b);
  if constexpr (kOp == Max) return maximum(a, b);
  if constexpr (kOp == Min) return minimum(a, b);
  if constexpr (kOp == Neg) return hn::Neg(a);
  if constexpr (kOp == Abs) return hn::Abs(a);
  if constexpr (kOp == AbsSub) return hn::Abs(hn::Sub(a, b));
  if constexpr (kOp == Relu) return relu(a);
  if constexpr (kOp == AddRelu) return relu(hn::Add(a, b));
  if constexpr (kOp == SubRelu) return relu(hn::Sub(a, b));
  if constexpr (kOp == MulAddDst) return product_plus(a, b, old);
  if constexpr (kOp == FusedMulAdd) return product_plus(a, old, b);
  if constexpr (kOp == MulAddRelu && kEstimates) return relu(product_plus(a, old, b));
  if constexpr (kOp == MulAddRelu && !kEstimates)
    return relu(intermediate<kTo>(product_plus(a, old, b), args.saturate));
  if constexpr (kOp == AddReluCast) return relu(intermediate<kFrom>(hn::Add(a, b), args.saturate));
  if constexpr (kOp == SubReluCast) return relu(intermediate<kFrom>(hn::Sub(a, b), args.saturate));
  if constexpr (kOp == MulCast) return intermediate<kFrom>(hn::Mul(a, b), args.saturate);
  if constexpr (kOp == Prelu) {
    return hn::IfThenElse(hn::RebindMask(FloatTag(), hn::TestBit(as_words(a), splat_word(1U << 31))), hn::Mul(a, b), a);
  }
  // The sum turns -0 into +0.
  if constexpr (kOp == Truncate) return hn::Add(round_whole(a, args.rounding), splat(0));
  if constexpr (kOp == Exp) return out(exponential(a));
  if constexpr (kOp == ExpSub) return out(exponential(hn::Sub(a, b)));
  if constexpr (kOp == Ln) return logarithm(in(a));
  if constexpr (kOp == Sqrt) return hn::Sqrt(in(a));
  if constexpr (kOp == Reciprocal) return kEstimates ? reciprocal_estimate(a) : quotient(splat(1), a);
  if constexpr (kOp == Rsqrt) {
    return kEstimates ? rsqrt_estimate(a) : quotient(splat(1), intermediate<kTo>(hn::Sqrt(in(a)), args.saturate));
  }
}

template <LaneOp kOp, Manner kManner, DType kTo, DType kFrom = kTo>
void float_lanes(const KernelArgs& shared) {
  constexpr bool kReadsDst = kOp == LaneOp::MulAddDst || kOp == LaneOp::FusedMulAdd || kOp == LaneOp::MulAddRelu;
  // A copy, which stores to dst cannot change.
  const KernelArgs args = shared;
  for (size_t group = 0; group < args.count; group += kKernelLanes) {
#pragma GCC unroll 2
    for (size_t lane = 0; lane < kKernelLanes; lane += kFloatLanes) {
      const size_t i = group + lane;
      const Floats a = load_as_floats<kFrom>(args.src0, i);
      const Floats b = load_as_floats<kFrom>(args.src1, (group & args.src1_index_mask) + lane);
      const Floats old = kReadsDst ? load_as_floats<kTo>(args.src2, i) : a;
      store_from_floats<kTo>(float_lane<kOp, kManner, kTo, kFrom>(a, b, old, args), args.dst, i,
                             kOp == LaneOp::MulsCast ? Rounding::Round : Rounding::Rint, args.saturate);
    }
  }
}

template <LaneOp kOp, Manner kManner = Manner::Exact>
LaneKernel for_floats(DType type) {
  return type == DType::F16 ? float_lanes<kOp, kManner, DType::F16> : float_lanes<kOp, kManner, DType::F32>;
}

template <LaneOp kOp>
LaneKernel for_all_floats(DType type) {
  return type == DType::BF16 ? float_lanes<kOp, Manner::Exact, DType::BF16> : for_floats<kOp>(type);
}

template <LaneOp kOp>
LaneKernel exact_or_flushing(DType type, Manner manner) {
  return manner == Manner::Flushing ? for_floats<kOp, Manner::Flushing>(type) : for_floats<kOp>(type);
}

template <LaneOp kOp>
LaneKernel in_any_manner(DType type, Manner manner) {
  return manner == Manner::Estimating ? for_floats<kOp, Manner::Estimating>(type)
                                      : exact_or_flushing<kOp>(type, manner);
}

template <LaneOp kOp>
LaneKernel fused_or_not(DType type, Manner manner) {
  return manner == Manner::Estimating ? for_floats<kOp, Manner::Estimating>(type) : for_all_floats<kOp>(type);
}

template <LaneOp kOp>
LaneKernel for_relu_casts(DType from) {
  using enum DType;
  if (from == F32) return float_lanes<kOp, Manner::Exact, F16, F32>;
  return from == F16 ? float_lanes<kOp, Manner::Exact, I8, F16> : float_lanes<kOp, Manner::Exact, I8, I16>;
}

}  // namespace

LaneKernel find_float_arithmetic(const KernelArgs& args, bool on_registers, bool keeps_subnormals) {
  using enum LaneOp;
  using enum DType;
  using enum Manner;
  const DType type = args.dst_type;
  const bool widens = type != args.src_type;
  const Manner manner = !on_registers ? Estimating : keeps_subnormals ? Exact : Flushing;
  switch (args.op) {
    case Add: return for_all_floats<Add>(type);
    case Sub: return for_all_floats<Sub>(type);
    case Mul: return for_all_floats<Mul>(type);
    case Max: return for_all_floats<Max>(type);
    case Min: return for_all_floats<Min>(type);
    case Truncate: return for_all_floats<Truncate>(type);
    case Neg: return for_floats<Neg>(type);
    case Abs: return for_floats<Abs>(type);
    case AbsSub: return for_floats<AbsSub>(type);
    case Relu: return for_floats<Relu>(type);
    case AddRelu: return for_floats<AddRelu>(type);
    case SubRelu: return for_floats<SubRelu>(type);
    case Prelu: return for_floats<Prelu>(type);
    case Div: return exact_or_flushing<Div>(type, manner);
    case Exp: return exact_or_flushing<Exp>(type, manner);
    case Ln: return exact_or_flushing<Ln>(type, manner);
    case Sqrt: return exact_or_flushing<Sqrt>(type, manner);
    case ExpSub: return widens ? float_lanes<ExpSub, Flushing, F32, F16> : for_floats<ExpSub, Flushing>(type);
    case Reciprocal: return in_any_manner<Reciprocal>(type, manner);
    case Rsqrt: return in_any_manner<Rsqrt>(type, manner);
    case MulAddDst:
      return widens ? float_lanes<MulAddDst, Estimating, F32, F16> : fused_or_not<MulAddDst>(type, manner);
    case FusedMulAdd: return fused_or_not<FusedMulAdd>(type, manner);
    case MulAddRelu: return on_registers ? for_floats<MulAddRelu>(type) : for_floats<MulAddRelu, Estimating>(type);
    case AddReluCast: return for_relu_casts<AddReluCast>(args.src_type);
    case SubReluCast: return for_relu_casts<SubReluCast>(args.src_type);
    case MulCast: return type == I8 ? float_lanes<MulCast, Exact, I8, F16> : float_lanes<MulCast, Exact, U8, F16>;
    case MulsCast: return float_lanes<MulsCast, Exact, F16, F32>;
    default: return nullptr;
  }
}

}  // namespace ascemu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascemu {

HWY_EXPORT(find_float_arithmetic);

LaneKernel float_kernel(const KernelArgs& args, bool on_registers, bool keeps_subnormals) {
  return HWY_DYNAMIC_DISPATCH(find_float_arithmetic)(args, on_registers, keeps_subnormals);
}

}  // namespace ascemu
#endif
