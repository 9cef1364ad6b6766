#pragma once

#include "isa/model/enum.h"
#include "isa/model/rounding.h"

namespace ascemu {

// What a lane-wise instruction computes. The names are the API's, apart from these:
//   Dequantize: int32_t times a half scale, to half.   Index: the scalar plus the lane's position.
//   MulHigh: the upper half of a product.   ShiftLeftBy, ShiftRightBy: each lane has its own distance.
// clang-format off
ASCEMU_ENUM(LaneOp,
            Add, Sub, Mul, Div, Max, Min, And, Or, AddRelu, SubRelu,
            MulAddDst, FusedMulAdd, MulAddRelu, AddReluCast, SubReluCast, MulCast, AddDeqRelu,
            Adds, Muls, Maxs, Mins, LeakyRelu, Axpy, ShiftLeft, ShiftRight, ShiftRightRound,
            Exp, Ln, Abs, Reciprocal, Sqrt, Rsqrt, Relu, Not, Copy, Cast, Dequantize,
            Duplicate, Index,
            Subs, Divs, Ands, Ors, MulsCast, Neg, Truncate, Prelu, AbsSub, ExpSub, MulHigh, ShiftLeftBy, ShiftRightBy,
            Xor, Log2, Log10)
// clang-format on

// A Rounding, or none asked for. In the order of the API's RoundMode.
ASCEMU_ENUM(CastMode, None, Rint, Floor, Ceil, Round, Trunc, Odd, Hybrid)

constexpr Rounding rounding_of(CastMode mode) {
  if (mode == CastMode::Hybrid) return Rounding::Round;
  return mode == CastMode::None ? Rounding::Rint : static_cast<Rounding>(index_of(mode) - 1);
}

// In the order of the API's CMPMODE.
ASCEMU_ENUM(Relation, LT, GT, EQ, LE, GE, NE)

// The lanes that make one result of a reduction.
ASCEMU_ENUM(ReduceGroup, Pair, Block, Repeat)

}  // namespace ascemu
