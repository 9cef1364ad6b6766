#pragma once

#include <initializer_list>

#include "isa/model/chip/chip.h"
#include "isa/model/lane_op.h"

namespace ascemu {

// The types that lane-wise vector instructions accept.
struct LaneTable {
  // By operation and source type: the destination types. Cast has a table of its own.
  EnumArray<LaneOp, EnumArray<DType, DTypeSet>> results;
  // By source type and destination type.
  EnumArray<DType, EnumArray<DType, EnumSet<CastMode>>> cast_modes;
  EnumArray<Relation, DTypeSet> compared;
  DTypeSet selected;
  // Add, Max and their like may accumulate through src1 in these types.
  DTypeSet accumulated;

  // These operations accept these types too, with results of the same type.
  constexpr void keep_type(EnumSet<LaneOp> ops, DTypeSet types) {
    for (const LaneOp op : kAll<LaneOp>) {
      for (const DType type : kAll<DType>) {
        if (ops.contains(op) && types.contains(type)) results[op][type] = results[op][type] | type;
      }
    }
  }
};

inline constexpr EnumSet<CastMode> kPlainCast = CastMode::None;
inline constexpr EnumSet<CastMode> kRoundedCasts{CastMode::Rint, CastMode::Floor, CastMode::Ceil, CastMode::Round,
                                                 CastMode::Trunc};

inline constexpr LaneTable kDav2201Lanes = [] {
  using Op = LaneOp;
  constexpr DType kI4 = DType::I4, kI8 = DType::I8, kU8 = DType::U8, kI16 = DType::I16, kU16 = DType::U16,
                  kI32 = DType::I32, kU32 = DType::U32, kI64 = DType::I64, kHalf = DType::F16, kBf16 = DType::BF16,
                  kFloat = DType::F32;
  LaneTable table{};
  table.keep_type({Op::Add, Op::Sub, Op::Mul, Op::Max, Op::Min, Op::Adds, Op::Muls, Op::Maxs, Op::Mins, Op::Index},
                  {kI16, kI32, kHalf, kFloat});
  table.keep_type({Op::Div, Op::MulAddDst, Op::FusedMulAdd, Op::MulAddRelu, Op::LeakyRelu, Op::Axpy, Op::Exp, Op::Ln,
                   Op::Abs, Op::Reciprocal, Op::Sqrt, Op::Rsqrt},
                  {kHalf, kFloat});
  table.keep_type({Op::AddRelu, Op::SubRelu}, {kI16, kHalf, kFloat});
  table.keep_type(Op::Relu, {kI32, kHalf, kFloat});
  table.keep_type({Op::And, Op::Or, Op::Not}, {kI16, kU16});
  table.keep_type({Op::ShiftLeft, Op::ShiftRight, Op::ShiftRightRound}, {kI16, kU16, kI32, kU32});
  table.keep_type({Op::Copy, Op::Duplicate}, {kI16, kU16, kI32, kU32, kHalf, kBf16, kFloat});
  for (const Op op : {Op::MulAddDst, Op::Axpy}) table.results[op][kHalf] = {kHalf, kFloat};
  for (const Op op : {Op::AddReluCast, Op::SubReluCast}) {
    table.results[op][kHalf] = table.results[op][kI16] = kI8;
    table.results[op][kFloat] = kHalf;
  }
  table.results[Op::MulCast][kHalf] = {kI8, kU8};
  table.results[Op::AddDeqRelu][kI32] = table.results[Op::Dequantize][kI32] = kHalf;

  auto& casts = table.cast_modes;
  for (const DType from : {kI4, kI8, kU8}) casts[from][kHalf] = kPlainCast;
  for (const DType from : {kI16, kHalf, kBf16}) casts[from][kFloat] = kPlainCast;
  for (const DType to : {kI4, kI8, kU8}) casts[kHalf][to] = kRoundedCasts | kPlainCast;
  for (const DType to : {kI16, kI32, kI64, kBf16, kFloat}) casts[kFloat][to] = kRoundedCasts;
  casts[kI32][kI16] = casts[kI32][kI64] = casts[kI64][kI32] = kPlainCast;
  casts[kI16][kHalf] = casts[kI32][kFloat] = kRoundedCasts | kPlainCast;
  casts[kHalf][kI16] = casts[kHalf][kI32] = casts[kBf16][kI32] = casts[kI64][kFloat] = kRoundedCasts;
  casts[kFloat][kHalf] = kRoundedCasts | kPlainCast | CastMode::Odd;

  for (DTypeSet& types : table.compared) types = {kHalf, kFloat};
  table.compared[Relation::EQ] = {kHalf, kFloat, kI32};
  table.selected = {kHalf, kFloat};
  table.accumulated = {kHalf, kFloat, kI32};
  return table;
}();

inline constexpr LaneTable kDav3510Lanes = [] {
  using Op = LaneOp;
  using T = DType;
  constexpr DTypeSet kIntegers = kSignedTypes | kUnsignedTypes, kBytes{T::I8, T::U8}, kLongs{T::I64, T::U64},
                     kFloats{T::F16, T::F32};
  constexpr DTypeSet kWide = kLongs | kComplexTypes | kFloats, kOrdered = kIntegers | kFloats | T::BF16;
  LaneTable table = kDav2201Lanes;
  table.keep_type({Op::Add, Op::Sub}, kOrdered | kComplexTypes);
  table.keep_type({Op::Max, Op::Min}, kOrdered);
  table.keep_type({Op::Mul, Op::Div}, kWide | DTypeSet{T::I16, T::U16, T::I32, T::U32});
  table.keep_type({Op::Adds, Op::Muls, Op::Subs}, kWide | DTypeSet{T::I16, T::I32});
  table.keep_type({Op::Adds, Op::Maxs, Op::Mins}, kBytes | kLongs);
  table.keep_type(Op::Divs, kWide);
  table.keep_type({Op::Mul, Op::Adds, Op::Muls, Op::Subs, Op::Maxs, Op::Mins, Op::MulAddDst, Op::Axpy, Op::FusedMulAdd,
                   Op::Truncate},
                  T::BF16);
  table.keep_type({Op::AddRelu, Op::SubRelu, Op::MulAddDst, Op::Axpy, Op::FusedMulAdd, Op::MulAddRelu, Op::Reciprocal},
                  kLongs);
  table.keep_type({Op::And, Op::Or, Op::Not, Op::ShiftLeft, Op::ShiftRight, Op::ShiftLeftBy, Op::ShiftRightBy},
                  kIntegers);
  table.keep_type({Op::Ands, Op::Ors}, kLongs | T::I16 | T::U16);
  table.keep_type({Op::Abs, Op::Neg}, kSignedTypes);
  table.keep_type({Op::Neg, Op::Not, Op::Prelu, Op::AbsSub, Op::ExpSub, Op::Truncate}, kFloats);
  table.keep_type({Op::Relu, Op::Index}, T::I64);
  table.keep_type(Op::MulHigh, {T::I32, T::U32});
  table.keep_type({Op::Copy, Op::Duplicate},
                  kIntegers | kComplexTypes | DTypeSet{T::F8E4M3, T::F8E5M2, T::F8E8M0, T::HiF8});
  table.results[Op::ExpSub][T::F16] = kFloats;
  table.results[Op::Abs][T::C32] = table.results[Op::MulsCast][T::F32] = T::F16;
  table.results[Op::Abs][T::C64] = T::F32;

  const auto cast = [&table](DTypeSet sources, DTypeSet results, EnumSet<CastMode> modes) {
    for (const T from : kAll<T>) {
      for (const T to : kAll<T>) {
        if (sources.contains(from) && results.contains(to)) table.cast_modes[from][to] = modes;
      }
    }
  };
  cast(T::I4, {T::I16, T::BF16}, kPlainCast);
  cast(T::I8, {T::I16, T::I32}, kPlainCast);
  cast(T::U8, {T::U16, T::U32}, kPlainCast);
  cast(T::I16, {T::I4, T::U8, T::I32, T::U32}, kPlainCast);
  cast(T::U16, {T::U8, T::U32}, kPlainCast);
  cast({T::I32, T::U32}, {T::U8, T::I16, T::U16}, kPlainCast);
  cast({T::F4E2M1, T::F4E1M2}, T::BF16, kPlainCast);
  cast({T::F8E4M3, T::F8E5M2}, T::F32, kPlainCast);
  cast(T::HiF8, kFloats, kPlainCast);
  cast(kFloats, T::HiF8, {CastMode::Round, CastMode::Hybrid});
  cast(T::F32, {T::F8E4M3, T::F8E5M2}, CastMode::Rint);
  cast(T::F16, T::BF16, kRoundedCasts);
  cast(T::BF16, {T::F4E2M1, T::F4E1M2, T::F16}, kRoundedCasts);
  cast(T::I64, T::F64, kRoundedCasts);
  cast(T::F64, {T::BF16, T::F32}, kRoundedCasts);
  cast(T::F64, {T::I32, T::I64}, CastMode::Trunc);

  for (DTypeSet& types : table.compared) types = kOrdered;
  table.selected = kOrdered | kComplexTypes;
  return table;
}();

inline constexpr LaneTable kDav2002Lanes = [] {
  using Op = LaneOp;
  using T = DType;
  LaneTable table = kDav2201Lanes;
  for (const Op absent : {Op::ShiftLeft, Op::ShiftRight, Op::ShiftRightRound}) table.results[absent] = {};
  auto& casts = table.cast_modes = {};
  for (const T from : {T::I8, T::U8, T::I16}) casts[from][T::F16] = kPlainCast;
  for (const T to : {T::I8, T::U8})
    casts[T::F16][to] = {CastMode::None, CastMode::Floor, CastMode::Ceil, CastMode::Round, CastMode::Trunc};
  casts[T::F16][T::I4] = casts[T::F16][T::F32] = casts[T::I32][T::I16] = casts[T::I32][T::F32] = kPlainCast;
  casts[T::F16][T::I16] = CastMode::Rint;
  casts[T::F16][T::I32] = casts[T::F32][T::I32] = kRoundedCasts;
  casts[T::F32][T::F16] = kPlainCast | CastMode::Odd;
  table.compared[Relation::EQ] = {T::F16, T::F32};
  return table;
}();

inline constexpr EnumArray<Arch, const LaneTable*> kLaneTables{{&kDav2201Lanes, &kDav3510Lanes, &kDav2002Lanes}};

}  // namespace ascemu
