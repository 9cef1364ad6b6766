#include <algorithm>
#include <cstring>

#include "emu/execute/lanes/kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "emu/execute/lanes/arithmetic_simd.cpp"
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

// A float holds over twice the digits of a half, so rounding its sum, product, quotient or root again is exact.
template <LaneOp kOp, DType kTo, DType kFrom>
HWY_INLINE Floats float_lane(Floats a, Floats b, Floats old, bool saturate) {
  using enum LaneOp;
  if constexpr (kOp == Add) return hn::Add(a, b);
  if constexpr (kOp == Sub) return hn::Sub(a, b);
  if constexpr (kOp == Mul) return hn::Mul(a, b);
  if constexpr (kOp == Div) return hn::Div(a, b);
  if constexpr (kOp == Max) return maximum(a, b);
  if constexpr (kOp == Min) return minimum(a, b);
  if constexpr (kOp == AddRelu) return relu(hn::Add(a, b));
  if constexpr (kOp == SubRelu) return relu(hn::Sub(a, b));
  if constexpr (kOp == MulAddDst) return hn::Add(intermediate<kTo>(hn::Mul(a, b), saturate), old);
  if constexpr (kOp == FusedMulAdd) return hn::Add(intermediate<kTo>(hn::Mul(a, old), saturate), b);
  if constexpr (kOp == MulAddRelu) return relu(hn::Add(intermediate<kTo>(hn::Mul(a, old), saturate), b));
  if constexpr (kOp == AddReluCast) return relu(intermediate<kFrom>(hn::Add(a, b), saturate));
  if constexpr (kOp == SubReluCast) return relu(intermediate<kFrom>(hn::Sub(a, b), saturate));
  if constexpr (kOp == MulCast) return intermediate<kFrom>(hn::Mul(a, b), saturate);
  if constexpr (kOp == LeakyRelu) {
    return hn::IfThenElse(hn::RebindMask(FloatTag(), hn::TestBit(as_words(a), splat_word(1U << 31))), hn::Mul(a, b), a);
  }
  if constexpr (kOp == Exp) return exponential(a);
  if constexpr (kOp == Ln) return logarithm(a);
  if constexpr (kOp == Abs) return hn::Abs(a);
  if constexpr (kOp == Reciprocal) return reciprocal_estimate(a);
  if constexpr (kOp == Sqrt) return hn::Sqrt(a);
  if constexpr (kOp == Rsqrt) return rsqrt_estimate(a);
  if constexpr (kOp == Relu) return relu(a);
}

template <LaneOp kOp, DType kTo, DType kFrom = kTo>
void float_kernel(const KernelArgs& shared) {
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
      store_from_floats<kTo>(float_lane<kOp, kTo, kFrom>(a, b, old, args.saturate), args.dst, i, Rounding::Rint,
                             args.saturate);
    }
  }
}

template <LaneOp kOp, DType kType>
HWY_INLINE Ints integer_lane(Ints a, Ints b, int shift) {
  using enum LaneOp;
  const Ints zero = hn::Zero(IntTag());
  const auto wrapped = [](Ints value) HWY_ATTR {
    return bits_of(kType) == 16 ? hn::ShiftRight<16>(hn::ShiftLeft<16>(value)) : value;
  };
  if constexpr (kOp == Add) return hn::Add(a, b);
  if constexpr (kOp == Sub) return hn::Sub(a, b);
  if constexpr (kOp == Mul) return hn::Mul(a, b);
  if constexpr (kOp == Max) return hn::Max(a, b);
  if constexpr (kOp == Min) return hn::Min(a, b);
  if constexpr (kOp == And) return hn::And(a, b);
  if constexpr (kOp == Or) return hn::Or(a, b);
  if constexpr (kOp == Not) return hn::Not(a);
  if constexpr (kOp == Relu) return hn::Max(a, zero);
  if constexpr (kOp == AddRelu) return hn::Max(wrapped(hn::Add(a, b)), zero);
  if constexpr (kOp == SubRelu) return hn::Max(wrapped(hn::Sub(a, b)), zero);
  if constexpr (kOp == ShiftLeft) return shift < 32 ? hn::ShiftLeftSame(a, shift) : zero;
  if constexpr (kOp == ShiftRight && kType == DType::U32) {
    return shift < 32 ? hn::BitCast(IntTag(), hn::ShiftRightSame(hn::BitCast(WordTag(), a), shift)) : zero;
  } else if constexpr (kOp == ShiftRight) {
    return hn::ShiftRightSame(a, std::min(shift, 31));
  }
  if constexpr (kOp == ShiftRightRound) {
    const Ints last_out = shift == 0 ? zero : hn::And(hn::ShiftRightSame(a, shift - 1), hn::Set(IntTag(), 1));
    return hn::Add(hn::ShiftRightSame(a, std::min(shift, 31)), last_out);
  }
}

// Results wrap.
template <LaneOp kOp, DType kType>
void integer_kernel(const KernelArgs& shared) {
  const KernelArgs args = shared;
  for (size_t i = 0; i < args.count; i += kFloatLanes) {
    const Ints result =
        integer_lane<kOp, kType>(load_ints<kType>(args.src0, i), load_ints<kType>(args.src1, i & args.src1_index_mask),
                                 static_cast<int>(args.scalar));
    if constexpr (bits_of(kType) == 16) {
      store_ints<DType::U16>(hn::And(result, hn::Set(IntTag(), 0xffff)), args.dst, i);
    } else {
      store_ints<kType>(result, args.dst, i);
    }
  }
}

void copy_kernel(const KernelArgs& args) { std::memmove(args.dst, args.src0, args.count * bytes_of(args.dst_type)); }

void duplicate_kernel(const KernelArgs& shared) {
  if (bits_of(shared.dst_type) == 8) return static_cast<void>(std::fill_n(shared.dst, shared.count, *shared.src1));
  constexpr size_t kStep = kKernelLanes * sizeof(uint16_t);
  std::byte pattern[kStep];
  std::memcpy(pattern, shared.src1, kStep);
  std::byte* const end = shared.dst + shared.count * bytes_of(shared.dst_type);
  for (std::byte* to = shared.dst; to != end; to += kStep) std::memcpy(to, pattern, kStep);
}

template <LaneOp kOp>
LaneKernel for_floats(const KernelArgs& args) {
  return args.dst_type == DType::F16 ? float_kernel<kOp, DType::F16> : float_kernel<kOp, DType::F32>;
}

template <LaneOp kOp>
LaneKernel for_integers(const KernelArgs& args) {
  return bits_of(args.dst_type) == 16 ? integer_kernel<kOp, DType::I16> : integer_kernel<kOp, DType::I32>;
}

template <LaneOp kOp>
LaneKernel for_numbers(const KernelArgs& args, bool can_overflow) {
  if (is_float(args.dst_type)) return for_floats<kOp>(args);
  return can_overflow && args.saturate ? nullptr : for_integers<kOp>(args);
}

template <LaneOp kOp>
LaneKernel for_relu_casts(const KernelArgs& args) {
  using enum DType;
  if (args.src_type == F32) return float_kernel<kOp, F16, F32>;
  return args.src_type == F16 ? float_kernel<kOp, I8, F16> : float_kernel<kOp, I8, I16>;
}

}  // namespace

LaneKernel find_arithmetic(LaneOp op, const KernelArgs& args) {
  using enum LaneOp;
  using enum DType;
  switch (op) {
    case Add:
    case Adds: return for_numbers<Add>(args, true);
    case Sub: return for_numbers<Sub>(args, true);
    case Mul:
    case Muls: return for_numbers<Mul>(args, true);
    case AddRelu: return for_numbers<AddRelu>(args, true);
    case SubRelu: return for_numbers<SubRelu>(args, true);
    case Max:
    case Maxs: return for_numbers<Max>(args, false);
    case Min:
    case Mins: return for_numbers<Min>(args, false);
    case Relu: return for_numbers<Relu>(args, false);
    case Div: return for_floats<Div>(args);
    case MulAddDst:
    case Axpy: return args.dst_type == args.src_type ? for_floats<MulAddDst>(args) : float_kernel<MulAddDst, F32, F16>;
    case FusedMulAdd: return for_floats<FusedMulAdd>(args);
    case MulAddRelu: return for_floats<MulAddRelu>(args);
    case LeakyRelu: return for_floats<LeakyRelu>(args);
    case Exp: return for_floats<Exp>(args);
    case Ln: return for_floats<Ln>(args);
    case Abs: return for_floats<Abs>(args);
    case Reciprocal: return for_floats<Reciprocal>(args);
    case Sqrt: return for_floats<Sqrt>(args);
    case Rsqrt: return for_floats<Rsqrt>(args);
    case AddReluCast: return for_relu_casts<AddReluCast>(args);
    case SubReluCast: return for_relu_casts<SubReluCast>(args);
    case MulCast: return args.dst_type == I8 ? float_kernel<MulCast, I8, F16> : float_kernel<MulCast, U8, F16>;
    case And: return integer_kernel<And, U16>;
    case Or: return integer_kernel<Or, U16>;
    case Not: return integer_kernel<Not, U16>;
    case ShiftLeft: return for_integers<ShiftLeft>(args);
    case ShiftRight:
    case ShiftRightRound:
      // Only signed types round.
      if (args.dst_type == U16) return integer_kernel<ShiftRight, U16>;
      if (args.dst_type == U32) return integer_kernel<ShiftRight, U32>;
      return op == ShiftRight ? for_integers<ShiftRight>(args) : for_integers<ShiftRightRound>(args);
    case Copy: return copy_kernel;
    case Duplicate: return duplicate_kernel;
    default: return nullptr;
  }
}

}  // namespace ascemu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascemu {

HWY_EXPORT(find_arithmetic);

LaneKernel arithmetic_kernel(LaneOp op, const KernelArgs& args) {
  return HWY_DYNAMIC_DISPATCH(find_arithmetic)(op, args);
}

}  // namespace ascemu
#endif
