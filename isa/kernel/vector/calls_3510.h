#pragma once

#include "isa/kernel/precision.h"
#include "isa/kernel/vector/arithmetic.h"
#include "isa/kernel/vector/cast.h"
#include "isa/kernel/vector/compare.h"

// The lane-wise calls, and the forms of them, that only dav-3510 has.

namespace AscendC {

struct BinaryDefaultType {};

// Which source is a single element when both are tensors.
struct BinaryConfig {
  int8_t scalarTensorIndex = 1;
};
inline constexpr BinaryConfig DEFAULT_BINARY_CONFIG{};

using ReciprocalAlgo = ExpAlgo;
using RsqrtAlgo = SqrtAlgo;

}  // namespace AscendC

namespace ascemu::shim {

template <class T>
inline constexpr bool kIsTensor = false;
template <class T>
inline constexpr bool kIsTensor<AscendC::LocalTensor<T>> = true;

// A tensor and a scalar in either order, the scalar perhaps the first element of another tensor.
struct ScalarOperands {
  DType type;
  Ref tensor;
  bool scalar_first;
  uint64_t scalar = 0;
  bool stored = false;
  Ref stored_at;

  void compute(LaneOp op, DType result, const LaneMask& mask, const Strided& dst, const Strided& src) const {
    LaneWise insn = LaneCall{op, result, type, scalar}.instruction(mask, dst, src, {stored_at});
    insn.scalar_first = scalar_first;
    insn.stored_scalar = stored;
    issue_vector(insn);
  }
  void compute(LaneOp op, DType result, const Ref& dst, int32_t count) const {
    const uint32_t lanes = lanes_per_repeat(result, type);
    compute(op, result, counted_mask(count), dense(dst, result, lanes), dense(tensor, type, lanes));
  }
  void compare(AscendC::CMPMODE mode, const LaneMask& mask, const Ref& dst, const Strided& src) const {
    constexpr EnumArray<Relation, Relation> kMirrored{
        {Relation::GT, Relation::LT, Relation::EQ, Relation::GE, Relation::LE, Relation::NE}};
    const Relation relation = scalar_first ? kMirrored[relation_of(mode)] : relation_of(mode);
    issue_vector(LaneCompare{relation, type, mask, dst, src, {stored_at}, true, scalar, stored});
  }
  void select(const LaneMask& mask, const Ref& bits, const Strided& dst, const Strided& src) const {
    const SelectOther other = stored ? SelectOther::Stored : SelectOther::Scalar;
    issue_vector(
        LaneSelect{type, SelectBits::Consecutive, other, mask, bits, dst, src, {stored_at}, scalar, scalar_first});
  }
};

template <class T, class Scalar>
ScalarOperands with_scalar(const AscendC::LocalTensor<T>& tensor, const Scalar& scalar, bool first) {
  if constexpr (kIsTensor<Scalar>) {
    return {kLaneType<T>, tensor.ref(), first, 0, true, scalar.ref()};
  } else {
    return {kLaneType<T>, tensor.ref(), first, scalar_bits(static_cast<T>(scalar))};
  }
}

template <int kScalarTensor, class A, class B>
ScalarOperands scalar_operands(const A& a, const B& b) {
  if constexpr (!kIsTensor<A> || (kIsTensor<B> && kScalarTensor == 0)) {
    return with_scalar(b, a, true);
  } else {
    return with_scalar(a, b, false);
  }
}

template <class Algo>
struct PrecisionConfig {
  Algo algo = Algo::INTRINSIC;
};

template <class T, class Algo>
LaneCall precise_call(LaneOp op, Algo algo) {
  LaneCall call = lane_call<T>(op);
  call.keeps_subnormals = keeps_subnormals(algo);
  return call;
}

}  // namespace ascemu::shim

// Where every chip has the form with a plain scalar second, these are for the other forms alone.
#define ASCEMU_ANY_SCALAR(Name, everywhere)                                                                            \
  template <class = BinaryDefaultType, bool = true, const BinaryConfig& config = DEFAULT_BINARY_CONFIG, class T,       \
            class A, class B, std::enable_if_t<!(everywhere) || ascemu::shim::kIsTensor<B>, int> = 0>                  \
  ASCEMU_ONLY_3510 void Name(const LocalTensor<T>& dst, const A& src0, const B& src1, int32_t count) {                 \
    using namespace ascemu::shim;                                                                                      \
    scalar_operands<config.scalarTensorIndex>(src0, src1)                                                              \
        .compute(ascemu::LaneOp::Name, kLaneType<T>, dst.ref(), count);                                                \
  }                                                                                                                    \
  template <class = BinaryDefaultType, bool isSetMask = true, const BinaryConfig& config = DEFAULT_BINARY_CONFIG,      \
            class T, class A, class B, std::enable_if_t<!(everywhere) || ascemu::shim::kIsTensor<B>, int> = 0>         \
  ASCEMU_ONLY_3510 void Name(const LocalTensor<T>& dst, const A& src0, const B& src1, ascemu::shim::MaskArgument mask, \
                             uint8_t repeatTime, const UnaryRepeatParams& params) {                                    \
    using namespace ascemu::shim;                                                                                      \
    const ScalarOperands sources = scalar_operands<config.scalarTensorIndex>(src0, src1);                              \
    sources.compute(ascemu::LaneOp::Name, kLaneType<T>, repeated_mask<isSetMask>(mask, repeatTime),                    \
                    {dst.ref(), params.dstBlkStride, params.dstRepStride},                                             \
                    {sources.tensor, params.srcBlkStride, params.srcRepStride});                                       \
  }

#define ASCEMU_PRECISION_CONFIG(Name, NAME)                       \
  using Name##Config = ascemu::shim::PrecisionConfig<Name##Algo>; \
  inline constexpr Name##Config DEFAULT_##NAME##_CONFIG{};

#define ASCEMU_PRECISE_UNARY(Name, NAME)                                                                            \
  ASCEMU_PRECISION_CONFIG(Name, NAME)                                                                               \
  template <class T, const Name##Config& config>                                                                    \
  ASCEMU_ONLY_3510 void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t count) {                 \
    using namespace ascemu::shim;                                                                                   \
    precise_call<T>(ascemu::LaneOp::Name, config.algo).dense(counted_mask(count), dst.ref(), src.ref());            \
  }                                                                                                                 \
  template <class T, bool isSetMask, const Name##Config& config>                                                    \
  ASCEMU_ONLY_3510 void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, ascemu::shim::MaskArgument mask, \
                             uint8_t repeatTime, const UnaryRepeatParams& params) {                                 \
    using namespace ascemu::shim;                                                                                   \
    precise_call<T>(ascemu::LaneOp::Name, config.algo)                                                              \
        .unary(repeated_mask<isSetMask>(mask, repeatTime), dst.ref(), src.ref(), params);                           \
  }

// `First` and `Second` are the element types of the sources.
#define ASCEMU_COUNTED_BINARY(Name, Op, First, Second)                                                     \
  template <class T, class U = T>                                                                          \
  ASCEMU_ONLY_3510 void Name(const LocalTensor<T>& dst, const LocalTensor<First>& src0,                    \
                             const LocalTensor<Second>& src1, uint32_t count) {                            \
    using namespace ascemu::shim;                                                                          \
    static_assert(sizeof(First) == sizeof(Second), "the sources of " #Name " must be equally wide");       \
    lane_call<T, First>(ascemu::LaneOp::Op).dense(counted_mask(count), dst.ref(), src0.ref(), src1.ref()); \
  }

#define ASCEMU_MULS_CAST(Name)                                                                                        \
  template <class = BinaryDefaultType, class = BinaryDefaultType, const BinaryConfig& config = DEFAULT_BINARY_CONFIG, \
            class T, class A, class B>                                                                                \
  ASCEMU_ONLY_3510 void Name(const LocalTensor<T>& dst, const A& src0, const B& src1, uint32_t count) {               \
    using namespace ascemu::shim;                                                                                     \
    scalar_operands<config.scalarTensorIndex>(src0, src1)                                                             \
        .compute(ascemu::LaneOp::MulsCast, kLaneType<T>, dst.ref(), count);                                           \
  }

namespace AscendC {

ASCEMU_ANY_SCALAR(Adds, true)
ASCEMU_ANY_SCALAR(Muls, true)
ASCEMU_ANY_SCALAR(Maxs, true)
ASCEMU_ANY_SCALAR(Mins, true)
ASCEMU_ANY_SCALAR(Subs, false)
ASCEMU_ANY_SCALAR(Divs, false)
ASCEMU_ANY_SCALAR(Ands, false)
ASCEMU_ANY_SCALAR(Ors, false)
ASCEMU_MULS_CAST(MulsCast)
ASCEMU_MULS_CAST(FusedMulsCast)

ASCEMU_PRECISE_UNARY(Exp, EXP)
ASCEMU_PRECISE_UNARY(Ln, LN)
ASCEMU_PRECISE_UNARY(Sqrt, SQRT)
ASCEMU_PRECISE_UNARY(Rsqrt, RSQRT)
ASCEMU_PRECISE_UNARY(Reciprocal, RECIPROCAL)
ASCEMU_PRECISION_CONFIG(Div, DIV)

ASCEMU_COUNTED_BINARY(Prelu, Prelu, T, T)
ASCEMU_COUNTED_BINARY(AbsSub, AbsSub, T, T)
ASCEMU_COUNTED_BINARY(FusedAbsSub, AbsSub, T, T)
ASCEMU_COUNTED_BINARY(ExpSub, ExpSub, U, U)
ASCEMU_COUNTED_BINARY(FusedExpSub, ExpSub, U, U)
ASCEMU_COUNTED_BINARY(ShiftLeft, ShiftLeftBy, T, U)
ASCEMU_COUNTED_BINARY(ShiftRight, ShiftRightBy, T, U)

template <class T, const DivConfig& config>
ASCEMU_ONLY_3510 void Div(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                          int32_t count) {
  using namespace ascemu::shim;
  precise_call<T>(ascemu::LaneOp::Div, config.algo).dense(counted_mask(count), dst.ref(), src0.ref(), src1.ref());
}

template <class T, bool isSetMask, const DivConfig& config>
ASCEMU_ONLY_3510 void Div(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                          ascemu::shim::MaskArgument mask, uint8_t repeatTime, const BinaryRepeatParams& params) {
  using namespace ascemu::shim;
  precise_call<T>(ascemu::LaneOp::Div, config.algo)
      .binary(repeated_mask<isSetMask>(mask, repeatTime), dst.ref(), src0.ref(), src1.ref(), params);
}

template <class T>
ASCEMU_ONLY_3510 void Neg(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
  ascemu::shim::lane_call<T>(ascemu::LaneOp::Neg).dense(ascemu::shim::counted_mask(count), dst.ref(), src.ref());
}

template <class T, class U>
ASCEMU_ONLY_3510 void Abs(const LocalTensor<T>& dst, const LocalTensor<Complex<U>>& src, int32_t count) {
  ascemu::shim::lane_call<T, Complex<U>>(ascemu::LaneOp::Abs)
      .dense(ascemu::shim::counted_mask(count), dst.ref(), src.ref());
}

template <class T>
ASCEMU_ONLY_3510 void Mull(const LocalTensor<T>& low, const LocalTensor<T>& high, const LocalTensor<T>& src0,
                           const LocalTensor<T>& src1, uint32_t count) {
  using namespace ascemu::shim;
  // The half that replaces a source comes last.
  const bool high_first = low.GetPhyAddr() == src0.GetPhyAddr() || low.GetPhyAddr() == src1.GetPhyAddr();
  for (const bool upper : {high_first, !high_first}) {
    lane_call<T>(upper ? ascemu::LaneOp::MulHigh : ascemu::LaneOp::Mul)
        .dense(counted_mask(count), (upper ? high : low).ref(), src0.ref(), src1.ref());
  }
}

template <class T, RoundMode roundMode>
ASCEMU_ONLY_3510 void Truncate(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
  using namespace ascemu::shim;
  LaneCall call = cast_call<T, T>(roundMode);
  call.op = ascemu::LaneOp::Truncate;
  call.dense(counted_mask(count), dst.ref(), src.ref());
}

// Kernels for the older chips define this for themselves, and the empty pack lets theirs win.
template <class T, bool isSetMask = true, class... None, class = std::enable_if_t<sizeof...(None) == 0>>
ASCEMU_ONLY_3510 void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, None... /*none*/) {
  ascemu::shim::lane_call<T>(ascemu::LaneOp::Copy).dense(ascemu::shim::counted_mask(count), dst.ref(), src.ref());
}

template <class T>
ASCEMU_ONLY_3510 void Duplicate(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t count) {
  using namespace ascemu::shim;
  with_scalar(dst, src, false).compute(ascemu::LaneOp::Duplicate, kLaneType<T>, dst.ref(), count);
}

template <class = BinaryDefaultType, class = BinaryDefaultType, bool = true,
          const BinaryConfig& config = DEFAULT_BINARY_CONFIG, class U, class A, class T>
ASCEMU_ONLY_3510 void Compares(const LocalTensor<U>& dst, const A& src0, const LocalTensor<T>& src1, CMPMODE cmpMode,
                               uint32_t count) {
  using namespace ascemu::shim;
  const ScalarOperands sources = scalar_operands<config.scalarTensorIndex>(src0, src1);
  sources.compare(cmpMode, counted_mask(count), dst.ref(), dense_lanes(sources.tensor, sources.type));
}

template <class = BinaryDefaultType, class = BinaryDefaultType, bool isSetMask = true,
          const BinaryConfig& config = DEFAULT_BINARY_CONFIG, class U, class A, class T>
ASCEMU_ONLY_3510 void Compares(const LocalTensor<U>& dst, const A& src0, const LocalTensor<T>& src1, CMPMODE cmpMode,
                               ascemu::shim::MaskArgument mask, uint8_t repeatTime, const UnaryRepeatParams& params) {
  using namespace ascemu::shim;
  const ScalarOperands sources = scalar_operands<config.scalarTensorIndex>(src0, src1);
  sources.compare(cmpMode, repeated_mask<isSetMask>(mask, repeatTime), dst.ref(),
                  {sources.tensor, params.srcBlkStride, params.srcRepStride});
}

// These take a tensor and a scalar in either order. Two tensors need the config, to tell them from the usual form.
template <class = BinaryDefaultType, class = BinaryDefaultType, const BinaryConfig& config = DEFAULT_BINARY_CONFIG,
          class T, class U, class A, class B>
ASCEMU_ONLY_3510 void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const A& src0,
                             const LocalTensor<B>& src1, SELMODE selMode, uint32_t count) {
  using namespace ascemu::shim;
  if constexpr (kIsTensor<A> && config.scalarTensorIndex == 1) {
    Select(dst, selMask, src0, src1, selMode, count);
  } else {
    const ScalarOperands sources = with_scalar(src1, src0, true);
    sources.select(counted_mask(count), selMask.ref(), dense_lanes(dst.ref(), sources.type),
                   dense_lanes(sources.tensor, sources.type));
  }
}

template <class = BinaryDefaultType, class = BinaryDefaultType, bool isSetMask = true,
          const BinaryConfig& config = DEFAULT_BINARY_CONFIG, class T, class U, class A, class B>
ASCEMU_ONLY_3510 void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const A& src0,
                             const LocalTensor<B>& src1, SELMODE selMode, ascemu::shim::MaskArgument mask,
                             uint8_t repeatTime, const BinaryRepeatParams& params) {
  using namespace ascemu::shim;
  if constexpr (kIsTensor<A> && config.scalarTensorIndex == 1) {
    Select(dst, selMask, src0, src1, selMode, mask, repeatTime, params);
  } else {
    with_scalar(src1, src0, true)
        .select(repeated_mask(mask, repeatTime), selMask.ref(), dst_of(dst.ref(), params), src1_of(src1.ref(), params));
  }
}

}  // namespace AscendC

#undef ASCEMU_ANY_SCALAR
#undef ASCEMU_PRECISION_CONFIG
#undef ASCEMU_PRECISE_UNARY
#undef ASCEMU_COUNTED_BINARY
#undef ASCEMU_MULS_CAST
