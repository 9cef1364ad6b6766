#pragma once

#include "isa/kernel/reg/lower.h"
#include "isa/kernel/vector/compare.h"

// Register instructions that work lane by lane.

namespace ascemu::shim {

// Beyond the width of any lane, yet a value of every lane type.
template <class Tensor, class Count>
ASCEMU_REG uint64_t shift_bits(Count count) {
  const auto wide = static_cast<int16_t>(count);
  return lane_bits<Tensor>(wide > 64 ? 64 : wide < -64 ? -64 : wide);
}

constexpr CastMode reg_cast_mode(AscendC::RoundMode mode) {
  return mode == AscendC::RoundMode::UNKNOWN ? CastMode::None : static_cast<CastMode>(mode);
}

}  // namespace ascemu::shim

#define ASCEMU_REG_OP(op, ...) ::ascemu::shim::kComputes<::ascemu::RegOp::op, __VA_ARGS__>
#define ASCEMU_REG_FLAGS(mode) ::ascemu::shim::mode_flags(mode)

// `Mode` is MaskMergeMode, or auto where the API also takes a pointer to a *SpecificMode.
#define ASCEMU_REG_UNARY(Name, op, Mode)                                                                        \
  template <class T = DefaultType, Mode mode = MaskMergeMode::ZEROING, class U>                                 \
  ASCEMU_REG void Name(U& dst, U& src, const MaskReg& mask) {                                                   \
    ascemu::record_register_op(ASCEMU_REG_OP(op, U, U, ASCEMU_REG_FLAGS(mode)), 0, &dst, &src, nullptr, &mask); \
  }

#define ASCEMU_REG_BINARY(Name, op, Mode)                                                                      \
  template <class T = DefaultType, Mode mode = MaskMergeMode::ZEROING, class U>                                \
  ASCEMU_REG void Name(U& dst, U& src0, U& src1, const MaskReg& mask) {                                        \
    ascemu::record_register_op(ASCEMU_REG_OP(op, U, U, ASCEMU_REG_FLAGS(mode)), 0, &dst, &src0, &src1, &mask); \
  }

#define ASCEMU_REG_SCALAR(Name, op, bits)                                                                  \
  template <class T = DefaultType, class U, MaskMergeMode mode = MaskMergeMode::ZEROING, class S>          \
  ASCEMU_REG void Name(S& dst, S& src, U scalar, const MaskReg& mask) {                                    \
    ascemu::record_register_op(ASCEMU_REG_OP(op, S, S, ASCEMU_REG_FLAGS(mode) | ascemu::RegCode::kScalar), \
                               ascemu::shim::bits<S>(scalar), &dst, &src, nullptr, &mask);                 \
  }

#define ASCEMU_REG_SHIFT(Name)                                                                                    \
  template <class T = DefaultType, class U = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class S,   \
            class V>                                                                                              \
  ASCEMU_REG void Name(S& dst, S& src, V& counts, const MaskReg& mask) {                                          \
    static_assert(sizeof(typename S::ActualT) == sizeof(typename V::ActualT) && S::REG_NUM == V::REG_NUM,         \
                  "the counts of a shift are as wide as its lanes");                                              \
    ascemu::record_register_op(ASCEMU_REG_OP(Name, S, S, ASCEMU_REG_FLAGS(mode)), 0, &dst, &src, &counts, &mask); \
  }

#define ASCEMU_REG_CARRY_OUT(Name, op)                                                      \
  template <class T = DefaultType, class U>                                                 \
  ASCEMU_REG void Name(MaskReg& carry, U& dst, U& src0, U& src1, const MaskReg& mask) {     \
    ascemu::record_register_op(ASCEMU_REG_OP(op, U), 0, &dst, &src0, &src1, &mask, &carry); \
  }

#define ASCEMU_REG_CARRY_THROUGH(Name, op)                                                                       \
  template <class T = DefaultType, class U>                                                                      \
  ASCEMU_REG void Name(MaskReg& carry, U& dst, U& src0, U& src1, const MaskReg& carry_in, const MaskReg& mask) { \
    ascemu::record_register_op(ASCEMU_REG_OP(op, U), 0, &dst, &src0, &src1, &mask, &carry, &carry_in);           \
  }

#define ASCEMU_REG_EXP_SUB(Name)                                                                                      \
  template <class T = DefaultType, class U = DefaultType, RegLayout layout = RegLayout::ZERO,                         \
            MaskMergeMode mode = MaskMergeMode::ZEROING, class S, class V>                                            \
  ASCEMU_REG void Name(S& dst, V& src0, V& src1, const MaskReg& mask) {                                               \
    ascemu::record_register_op(ASCEMU_REG_OP(ExpSub, S, V, ASCEMU_REG_FLAGS(mode), 0, layout), 0, &dst, &src0, &src1, \
                               &mask);                                                                                \
  }

#define ASCEMU_REG_MULS_CAST(Name)                                                                                  \
  template <class T0 = DefaultType, class T1 = DefaultType, class T2, RegLayout layout = RegLayout::ZERO, class T3, \
            class T4>                                                                                               \
  ASCEMU_REG void Name(T3& dst, T4& src, T2 scalar, const MaskReg& mask) {                                          \
    ascemu::record_register_op(ASCEMU_REG_OP(MulsCast, T3, T4, ascemu::RegCode::kScalar, 0, layout),                \
                               ascemu::shim::lane_bits<T4>(scalar), &dst, &src, nullptr, &mask);                    \
  }

#define ASCEMU_REG_COMPARE_SCALAR(Name)                                                         \
  template <class T = DefaultType, CMPMODE mode = CMPMODE::EQ, class U, class S>                \
  ASCEMU_REG void Name(MaskReg& dst, U& src, S scalar, const MaskReg& mask) {                   \
    ascemu::record_register_op(ASCEMU_REG_OP(Compare, U, U, ascemu::RegCode::kScalar, mode),    \
                               ascemu::shim::lane_bits<U>(scalar), &dst, &src, nullptr, &mask); \
  }

#define ASCEMU_REG_MOVE(Name)                                                                                       \
  template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::MERGING, class U>                            \
  ASCEMU_REG ascemu::shim::IfRegTensor<U> Name(U& dst, U& src, const MaskReg& mask) {                               \
    ascemu::record_register_op(ascemu::shim::kMoves<ascemu::RegOp::Move, U, ASCEMU_REG_FLAGS(mode)>, 0, &dst, &src, \
                               nullptr, &mask);                                                                     \
  }                                                                                                                 \
  template <class T = DefaultType, class U>                                                                         \
  ASCEMU_REG ascemu::shim::IfRegTensor<U> Name(U& dst, U& src) {                                                    \
    ascemu::record_register_op(ascemu::shim::kMoves<ascemu::RegOp::Move, U>, 0, &dst, &src, nullptr, nullptr);      \
  }

// These have namesakes for masks.
#define ASCEMU_REG_BITWISE(Name)                                                                                     \
  template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class U>                             \
  ASCEMU_REG ascemu::shim::IfRegTensor<U> Name(U& dst, U& src0, U& src1, const MaskReg& mask) {                      \
    ascemu::record_register_op(ascemu::shim::kMoves<ascemu::RegOp::Name, U, ASCEMU_REG_FLAGS(mode)>, 0, &dst, &src0, \
                               &src1, &mask);                                                                        \
  }

namespace AscendC::Reg {

ASCEMU_REG_BINARY(Add, Add, MaskMergeMode)
ASCEMU_REG_BINARY(Sub, Sub, MaskMergeMode)
ASCEMU_REG_BINARY(Mul, Mul, MaskMergeMode)
ASCEMU_REG_BINARY(Div, Div, auto)
ASCEMU_REG_BINARY(Max, Max, MaskMergeMode)
ASCEMU_REG_BINARY(Min, Min, MaskMergeMode)
ASCEMU_REG_BINARY(Prelu, Prelu, MaskMergeMode)
ASCEMU_REG_BINARY(AbsSub, AbsSub, MaskMergeMode)
ASCEMU_REG_BINARY(FusedAbsSub, AbsSub, MaskMergeMode)
ASCEMU_REG_BINARY(MulAddDst, MulAddDst, MaskMergeMode)
ASCEMU_REG_BINARY(Mula, MulAddDst, MaskMergeMode)
ASCEMU_REG_BINARY(MulDstAdd, MulDstAdd, MaskMergeMode)
ASCEMU_REG_BINARY(FusedMulDstAdd, MulDstAdd, MaskMergeMode)
ASCEMU_REG_BITWISE(And)
ASCEMU_REG_BITWISE(Or)
ASCEMU_REG_BITWISE(Xor)
ASCEMU_REG_SHIFT(ShiftLeft)
ASCEMU_REG_SHIFT(ShiftRight)
ASCEMU_REG_UNARY(Abs, Abs, MaskMergeMode)
ASCEMU_REG_UNARY(Neg, Neg, MaskMergeMode)
ASCEMU_REG_UNARY(Relu, Relu, MaskMergeMode)
ASCEMU_REG_UNARY(Exp, Exp, auto)
ASCEMU_REG_UNARY(Ln, Ln, auto)
ASCEMU_REG_UNARY(Log, Ln, auto)
ASCEMU_REG_UNARY(Log2, Log2, auto)
ASCEMU_REG_UNARY(Log10, Log10, auto)
ASCEMU_REG_UNARY(Sqrt, Sqrt, auto)
ASCEMU_REG_SCALAR(Adds, Add, lane_bits)
ASCEMU_REG_SCALAR(Muls, Mul, lane_bits)
ASCEMU_REG_SCALAR(Maxs, Max, lane_bits)
ASCEMU_REG_SCALAR(Mins, Min, lane_bits)
ASCEMU_REG_SCALAR(LeakyRelu, Prelu, lane_bits)
ASCEMU_REG_SCALAR(Axpy, MulAddDst, lane_bits)
ASCEMU_REG_SCALAR(ShiftLefts, ShiftLeft, shift_bits)
ASCEMU_REG_SCALAR(ShiftRights, ShiftRight, shift_bits)
ASCEMU_REG_CARRY_OUT(Add, AddC)
ASCEMU_REG_CARRY_OUT(AddCarryOut, AddC)
ASCEMU_REG_CARRY_OUT(Sub, SubC)
ASCEMU_REG_CARRY_OUT(SubCarryOut, SubC)
ASCEMU_REG_CARRY_THROUGH(AddC, AddC)
ASCEMU_REG_CARRY_THROUGH(AddCarryOuts, AddC)
ASCEMU_REG_CARRY_THROUGH(SubC, SubC)
ASCEMU_REG_CARRY_THROUGH(SubCarryOuts, SubC)
ASCEMU_REG_EXP_SUB(ExpSub)
ASCEMU_REG_EXP_SUB(FusedExpSub)
ASCEMU_REG_MULS_CAST(MulsCast)
ASCEMU_REG_MULS_CAST(FusedMulsCast)
ASCEMU_REG_COMPARE_SCALAR(Compares)
ASCEMU_REG_COMPARE_SCALAR(CompareScalar)
ASCEMU_REG_MOVE(Move)
ASCEMU_REG_MOVE(Copy)

template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class U>
ASCEMU_REG ascemu::shim::IfRegTensor<U> Not(U& dst, U& src, const MaskReg& mask) {
  ascemu::record_register_op(ascemu::shim::kMoves<ascemu::RegOp::Not, U, ASCEMU_REG_FLAGS(mode)>, 0, &dst, &src,
                             nullptr, &mask);
}

// The modulus of complex lanes.
template <class T = DefaultType, class U = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class S, class V>
ASCEMU_REG std::enable_if_t<!std::is_same_v<S, V>> Abs(S& dst, V& src, const MaskReg& mask) {
  ascemu::record_register_op(ASCEMU_REG_OP(Abs, S, V, ASCEMU_REG_FLAGS(mode)), 0, &dst, &src, nullptr, &mask);
}

template <class T = DefaultType, class U>
ASCEMU_REG void Mull(U& low, U& high, U& src0, U& src1, const MaskReg& mask) {
  ascemu::record_register_op(ASCEMU_REG_OP(Mull, U), 0, &low, &src0, &src1, &mask, &high);
}

template <class T = DefaultType, CMPMODE mode = CMPMODE::EQ, class U>
ASCEMU_REG void Compare(MaskReg& dst, U& src0, U& src1, const MaskReg& mask) {
  ascemu::record_register_op(ASCEMU_REG_OP(Compare, U, U, 0, mode), 0, &dst, &src0, &src1, &mask);
}

template <class T = DefaultType, class U>
ASCEMU_REG ascemu::shim::IfRegTensor<U> Select(U& dst, U& where_set, U& where_clear, const MaskReg& mask) {
  ascemu::record_register_op(ascemu::shim::kMoves<ascemu::RegOp::Select, U>, 0, &dst, &where_set, &where_clear, &mask);
}

template <class T = DefaultType, class U = DefaultType, const CastTrait& trait = castTrait, class S, class V>
ASCEMU_REG void Cast(S& dst, V& src, const MaskReg& mask) {
  constexpr unsigned kFlags = ASCEMU_REG_FLAGS(trait.mrgMode) |
                              ascemu::shim::flag_if(trait.satMode != SatMode::NO_SAT, ascemu::RegCode::kSaturate);
  ascemu::record_register_op(
      ASCEMU_REG_OP(Cast, S, V, kFlags, ascemu::shim::reg_cast_mode(trait.roundMode), trait.layoutMode), 0, &dst, &src,
      nullptr, &mask);
}

template <class T = DefaultType, RoundMode rounding = RoundMode::CAST_NONE, MaskMergeMode mode = MaskMergeMode::ZEROING,
          class S>
ASCEMU_REG void Truncate(S& dst, S& src, const MaskReg& mask) {
  ascemu::record_register_op(
      ASCEMU_REG_OP(Truncate, S, S, ASCEMU_REG_FLAGS(mode), ascemu::shim::reg_cast_mode(rounding)), 0, &dst, &src,
      nullptr, &mask);
}

template <class T = DefaultType, class U, class S>
ASCEMU_REG void Duplicate(S& dst, U scalar) {
  ascemu::record_register_op(ascemu::shim::kMoves<ascemu::RegOp::Duplicate, S, ascemu::RegCode::kScalar>,
                             ascemu::shim::lane_bits<S>(scalar), &dst, nullptr, nullptr, nullptr);
}

template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class U, class S>
ASCEMU_REG std::enable_if_t<!std::is_same_v<U, S>> Duplicate(S& dst, U scalar, const MaskReg& mask) {
  constexpr unsigned kFlags = ASCEMU_REG_FLAGS(mode) | ascemu::RegCode::kScalar;
  ascemu::record_register_op(ascemu::shim::kMoves<ascemu::RegOp::Duplicate, S, kFlags>,
                             ascemu::shim::lane_bits<S>(scalar), &dst, nullptr, nullptr, &mask);
}

template <class T = DefaultType, IndexOrder order = IndexOrder::INCREASE_ORDER, class U, class S>
ASCEMU_REG void Arange(S& dst, U least) {
  ascemu::record_register_op(ASCEMU_REG_OP(Arange, S, S, ascemu::RegCode::kScalar, order),
                             ascemu::shim::lane_bits<S>(least), &dst, nullptr, nullptr, nullptr);
}

}  // namespace AscendC::Reg

#undef ASCEMU_REG_UNARY
#undef ASCEMU_REG_BINARY
#undef ASCEMU_REG_SCALAR
#undef ASCEMU_REG_SHIFT
#undef ASCEMU_REG_CARRY_OUT
#undef ASCEMU_REG_CARRY_THROUGH
#undef ASCEMU_REG_EXP_SUB
#undef ASCEMU_REG_MULS_CAST
#undef ASCEMU_REG_COMPARE_SCALAR
#undef ASCEMU_REG_MOVE
#undef ASCEMU_REG_BITWISE
