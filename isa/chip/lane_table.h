#pragma once

#include <initializer_list>

#include "isa/base/lane_op.h"
#include "isa/chip/chip.h"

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
};

inline constexpr LaneTable kDav2201Lanes = [] {
  using Op = LaneOp;
  constexpr DType kI4 = DType::I4, kI8 = DType::I8, kU8 = DType::U8, kI16 = DType::I16, kU16 = DType::U16,
                  kI32 = DType::I32, kU32 = DType::U32, kI64 = DType::I64, kHalf = DType::F16, kBf16 = DType::BF16,
                  kFloat = DType::F32;
  LaneTable table{};
  const auto keeps_type = [&table](EnumSet<Op> ops, DTypeSet types) {
    for (const Op op : kAll<Op>) {
      for (const DType type : kAll<DType>) {
        if (ops.contains(op) && types.contains(type)) table.results[op][type] = type;
      }
    }
  };
  keeps_type({Op::Add, Op::Sub, Op::Mul, Op::Max, Op::Min, Op::Adds, Op::Muls, Op::Maxs, Op::Mins, Op::Index},
             {kI16, kI32, kHalf, kFloat});
  keeps_type({Op::Div, Op::MulAddDst, Op::FusedMulAdd, Op::MulAddRelu, Op::LeakyRelu, Op::Axpy, Op::Exp, Op::Ln,
              Op::Abs, Op::Reciprocal, Op::Sqrt, Op::Rsqrt},
             {kHalf, kFloat});
  keeps_type({Op::AddRelu, Op::SubRelu}, {kI16, kHalf, kFloat});
  keeps_type(Op::Relu, {kI32, kHalf, kFloat});
  keeps_type({Op::And, Op::Or, Op::Not}, {kI16, kU16});
  keeps_type({Op::ShiftLeft, Op::ShiftRight, Op::ShiftRightRound}, {kI16, kU16, kI32, kU32});
  keeps_type({Op::Copy, Op::Duplicate}, {kI16, kU16, kI32, kU32, kHalf, kBf16, kFloat});
  for (const Op op : {Op::MulAddDst, Op::Axpy}) table.results[op][kHalf] = {kHalf, kFloat};
  for (const Op op : {Op::AddReluCast, Op::SubReluCast}) {
    table.results[op][kHalf] = table.results[op][kI16] = kI8;
    table.results[op][kFloat] = kHalf;
  }
  table.results[Op::MulCast][kHalf] = {kI8, kU8};
  table.results[Op::AddDeqRelu][kI32] = table.results[Op::Dequantize][kI32] = kHalf;

  constexpr EnumSet<CastMode> kPlain = CastMode::None;
  constexpr EnumSet<CastMode> kRounded{CastMode::Rint, CastMode::Floor, CastMode::Ceil, CastMode::Round,
                                       CastMode::Trunc};
  auto& casts = table.cast_modes;
  for (const DType from : {kI4, kI8, kU8}) casts[from][kHalf] = kPlain;
  for (const DType from : {kI16, kHalf, kBf16}) casts[from][kFloat] = kPlain;
  for (const DType to : {kI4, kI8, kU8}) casts[kHalf][to] = kRounded | kPlain;
  for (const DType to : {kI16, kI32, kI64, kBf16, kFloat}) casts[kFloat][to] = kRounded;
  casts[kI32][kI16] = casts[kI32][kI64] = casts[kI64][kI32] = kPlain;
  casts[kI16][kHalf] = casts[kI32][kFloat] = kRounded | kPlain;
  casts[kHalf][kI16] = casts[kHalf][kI32] = casts[kBf16][kI32] = casts[kI64][kFloat] = kRounded;
  casts[kFloat][kHalf] = kRounded | kPlain | CastMode::Odd;

  for (DTypeSet& types : table.compared) types = {kHalf, kFloat};
  table.compared[Relation::EQ] = {kHalf, kFloat, kI32};
  table.selected = {kHalf, kFloat};
  table.accumulated = {kHalf, kFloat, kI32};
  return table;
}();

inline constexpr EnumArray<Arch, const LaneTable*> kLaneTables{{&kDav2201Lanes, &kDav2201Lanes, &kDav2201Lanes}};

}  // namespace ascemu
