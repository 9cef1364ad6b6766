#pragma once

#include "isa/kernel/vector/lower_lanes.h"

// Kernels give these functions template arguments by name, so each needs overloads of its own: a count form, and a
// mask-and-repeat form that takes either kind of mask.

#define ASCEMU_UNARY(Name)                                                                                             \
  template <class T>                                                                                                   \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const int32_t& count) {                              \
    using namespace ascemu::shim;                                                                                      \
    lane_call<T>(ascemu::LaneOp::Name).dense(counted_mask(count), dst.ref(), src.ref());                               \
  }                                                                                                                    \
  template <class T, bool isSetMask = true>                                                                            \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, ascemu::shim::MaskArgument mask, uint8_t repeatTime, \
            const UnaryRepeatParams& params) {                                                                         \
    using namespace ascemu::shim;                                                                                      \
    lane_call<T>(ascemu::LaneOp::Name)                                                                                 \
        .unary(repeated_mask<isSetMask>(mask, repeatTime), dst.ref(), src.ref(), params);                              \
  }

// `Source` is the sources' element type, and the rest are the template's type parameters. Kernels pass these
// functions by address, so the count form and the last one have exactly the vendor's parameter types.
#define ASCEMU_BINARY_OF(Name, Op, Source, ...)                                                             \
  template <__VA_ARGS__>                                                                                    \
  void Name(const LocalTensor<T>& dst, const LocalTensor<Source>& src0, const LocalTensor<Source>& src1,    \
            const int32_t& count) {                                                                         \
    using namespace ascemu::shim;                                                                           \
    lane_call<T, Source>(ascemu::LaneOp::Op).dense(counted_mask(count), dst.ref(), src0.ref(), src1.ref()); \
  }                                                                                                         \
  template <__VA_ARGS__, bool isSetMask = true>                                                             \
  void Name(const LocalTensor<T>& dst, const LocalTensor<Source>& src0, const LocalTensor<Source>& src1,    \
            ascemu::shim::MaskArgument mask, uint8_t repeatTime, const BinaryRepeatParams& params) {        \
    using namespace ascemu::shim;                                                                           \
    lane_call<T, Source>(ascemu::LaneOp::Op)                                                                \
        .binary(repeated_mask<isSetMask>(mask, repeatTime), dst.ref(), src0.ref(), src1.ref(), params);     \
  }                                                                                                         \
  template <__VA_ARGS__, bool isSetMask = true>                                                             \
  void Name(const LocalTensor<T>& dst, const LocalTensor<Source>& src0, const LocalTensor<Source>& src1,    \
            uint64_t mask, uint8_t repeatTime, const BinaryRepeatParams& params) {                          \
    using namespace ascemu::shim;                                                                           \
    lane_call<T, Source>(ascemu::LaneOp::Op)                                                                \
        .binary(repeated_mask<isSetMask>(mask, repeatTime), dst.ref(), src0.ref(), src1.ref(), params);     \
  }
#define ASCEMU_BINARY(Name) ASCEMU_BINARY_OF(Name, Name, T, class T)
#define ASCEMU_MIXED_BINARY(Name) ASCEMU_BINARY_OF(Name, Name, U, class T, class U)

// A call may name the scalar's type as a second template argument.
#define ASCEMU_WITH_SCALAR_OF(Name, ...)                                                                             \
  template <__VA_ARGS__, bool isSetMask = true>                                                                      \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, ascemu::shim::ScalarOf<T> scalar, int32_t count) { \
    using namespace ascemu::shim;                                                                                    \
    lane_call<T>(ascemu::LaneOp::Name, scalar_bits(scalar))                                                          \
        .dense(counted_mask<isSetMask>(count), dst.ref(), src.ref());                                                \
  }                                                                                                                  \
  template <__VA_ARGS__, bool isSetMask = true>                                                                      \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, ascemu::shim::ScalarOf<T> scalar,                  \
            ascemu::shim::MaskArgument mask, uint8_t repeatTime, const UnaryRepeatParams& params) {                  \
    using namespace ascemu::shim;                                                                                    \
    lane_call<T>(ascemu::LaneOp::Name, scalar_bits(scalar))                                                          \
        .unary(repeated_mask<isSetMask>(mask, repeatTime), dst.ref(), src.ref(), params);                            \
  }
#define ASCEMU_WITH_SCALAR(Name) ASCEMU_WITH_SCALAR_OF(Name, class T) ASCEMU_WITH_SCALAR_OF(Name, class T, class U)

namespace AscendC {

ASCEMU_UNARY(Exp)
ASCEMU_UNARY(Ln)
ASCEMU_UNARY(Abs)
ASCEMU_UNARY(Reciprocal)
ASCEMU_UNARY(Sqrt)
ASCEMU_UNARY(Rsqrt)
ASCEMU_UNARY(Relu)
ASCEMU_UNARY(Not)

ASCEMU_BINARY(Add)
ASCEMU_BINARY(Sub)
ASCEMU_BINARY(Mul)
ASCEMU_BINARY(Div)
ASCEMU_BINARY(Max)
ASCEMU_BINARY(Min)
ASCEMU_BINARY(And)
ASCEMU_BINARY(Or)
ASCEMU_BINARY(AddRelu)
ASCEMU_BINARY(SubRelu)
ASCEMU_BINARY(FusedMulAdd)
ASCEMU_BINARY(MulAddRelu)
ASCEMU_BINARY_OF(FusedMulAddRelu, MulAddRelu, T, class T)
ASCEMU_MIXED_BINARY(MulAddDst)
ASCEMU_MIXED_BINARY(MulCast)
ASCEMU_MIXED_BINARY(AddReluCast)
ASCEMU_MIXED_BINARY(SubReluCast)
ASCEMU_MIXED_BINARY(AddDeqRelu)

ASCEMU_WITH_SCALAR(Adds)
ASCEMU_WITH_SCALAR(Muls)
ASCEMU_WITH_SCALAR(Maxs)
ASCEMU_WITH_SCALAR(Mins)
ASCEMU_WITH_SCALAR(LeakyRelu)
ASCEMU_WITH_SCALAR(ShiftLeft)
ASCEMU_WITH_SCALAR(ShiftRight)

template <bool isSetMask>
void AddDeqRelu(const LocalTensor<half>& dst, const LocalTensor<int32_t>& src0, const LocalTensor<int32_t>& src1,
                ascemu::shim::MaskArgument mask, uint8_t repeatTime, const BinaryRepeatParams& params) {
  AddDeqRelu<half, int32_t, isSetMask>(dst, src0, src1, mask, repeatTime, params);
}

template <class T, bool isSetMask = true>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, ascemu::shim::ScalarOf<T> scalar,
                ascemu::shim::MaskArgument mask, uint8_t repeatTime, const UnaryRepeatParams& params, bool roundEn) {
  using namespace ascemu::shim;
  lane_call<T>(roundEn ? ascemu::LaneOp::ShiftRightRound : ascemu::LaneOp::ShiftRight, scalar_bits(scalar))
      .unary(repeated_mask<isSetMask>(mask, repeatTime), dst.ref(), src.ref(), params);
}

template <class T, class U>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, ascemu::shim::ScalarOf<U> scalar, int32_t count) {
  using namespace ascemu::shim;
  lane_call<T, U>(ascemu::LaneOp::Axpy, scalar_bits(scalar)).dense(counted_mask(count), dst.ref(), src.ref());
}

template <class T, class U, bool isSetMask = true>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, ascemu::shim::ScalarOf<U> scalar,
          ascemu::shim::MaskArgument mask, uint8_t repeatTime, const UnaryRepeatParams& params) {
  using namespace ascemu::shim;
  lane_call<T, U>(ascemu::LaneOp::Axpy, scalar_bits(scalar))
      .unary(repeated_mask<isSetMask>(mask, repeatTime), dst.ref(), src.ref(), params);
}

}  // namespace AscendC

#undef ASCEMU_UNARY
#undef ASCEMU_BINARY_OF
#undef ASCEMU_BINARY
#undef ASCEMU_MIXED_BINARY
#undef ASCEMU_WITH_SCALAR_OF
#undef ASCEMU_WITH_SCALAR
