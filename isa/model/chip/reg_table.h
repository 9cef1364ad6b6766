#pragma once

#include <initializer_list>

#include "isa/model/chip/chip.h"
#include "isa/model/lane_op.h"
#include "isa/model/reg_op.h"

namespace ascemu {

// The types that register instructions accept.
struct RegTable {
  // By operation: the types of its sources. An empty set stands for any.
  EnumArray<RegOp, DTypeSet> sources;
  // By operation and source type: the result types other than that of the source.
  EnumArray<RegOp, EnumArray<DType, DTypeSet>> conversions;
  EnumArray<ReduceGroup, DTypeSet> reduced;
  // The types that a two-register tensor can have.
  DTypeSet paired;
  // By what a LocalMemBar waits for: what it can hold back.
  EnumArray<AccessKind, EnumSet<AccessKind>> barriers;
};

inline constexpr RegTable kDav3510Registers = [] {
  using Op = RegOp;
  using T = DType;
  constexpr DTypeSet kBytes{T::U8, T::I8}, kShorts{T::U16, T::I16}, kWords{T::U32, T::I32}, kLongs{T::U64, T::I64};
  constexpr DTypeSet kIntegers = kBytes | kShorts | kWords | kLongs;
  constexpr DTypeSet kFloats{T::F16, T::F32};
  constexpr DTypeSet kOrdered = kIntegers | kFloats | T::BF16;
  constexpr DTypeSet kUpToWords =
      kBytes | kShorts | kWords | kFloats | T::BF16 | T::C32 | T::F8E4M3 | T::F8E5M2 | T::F8E8M0 | T::HiF8;
  RegTable table{};
  const auto accept = [&table](std::initializer_list<Op> ops, DTypeSet types) {
    for (const Op op : ops) table.sources[op] = types;
  };
  accept({Op::Add, Op::Sub}, kOrdered | kComplexTypes);
  accept({Op::Mul}, kShorts | kWords | kLongs | kFloats | T::BF16 | kComplexTypes);
  accept({Op::Div}, kShorts | kWords | kLongs | kFloats | kComplexTypes);
  accept({Op::Max, Op::Min, Op::Compare}, kOrdered);
  accept({Op::And, Op::Or, Op::Xor, Op::ShiftLeft, Op::ShiftRight}, kIntegers);
  accept({Op::Not}, kIntegers | kFloats);
  accept({Op::Prelu, Op::ExpSub, Op::Exp, Op::Ln, Op::Log2, Op::Log10, Op::Sqrt}, kFloats);
  accept({Op::AbsSub}, kFloats | T::I64);
  accept({Op::MulAddDst}, kShorts | kWords | kLongs | kFloats | T::BF16);
  accept({Op::MulDstAdd, Op::Truncate}, kFloats | T::BF16);
  accept({Op::MulsCast}, T::F32);
  accept({Op::Mull, Op::AddC, Op::SubC}, kWords);
  accept({Op::Abs}, kSignedTypes | kFloats | kComplexTypes);
  accept({Op::Neg, Op::Arange}, kSignedTypes | kFloats);
  accept({Op::Relu}, kFloats | T::I32 | T::I64);
  accept({Op::Histograms}, T::U8);
  accept({Op::Unsqueeze, Op::UnPack}, kBytes | kShorts | kWords);
  accept({Op::Pack}, kShorts | kWords | kLongs);
  accept({Op::Interleave, Op::DeInterleave, Op::Squeeze, Op::Permute}, kUpToWords);
  accept({Op::MaskInterleave, Op::MaskDeInterleave, Op::MaskPack, Op::MaskUnPack, Op::StoreScalar},
         {T::U8, T::U16, T::U32});
  accept({Op::MoveMask, Op::MaskFromBits, Op::StoreMaskUnAlign}, {T::U16, T::U32});
  table.reduced[ReduceGroup::Pair] = kFloats;
  table.reduced[ReduceGroup::Block] = kShorts | kWords | kFloats;
  table.reduced[ReduceGroup::Repeat] = kShorts | kWords | kLongs | kFloats;
  table.paired = kLongs | kComplexTypes | T::F64;

  auto& to = table.conversions;
  to[Op::ExpSub][T::F16] = to[Op::Abs][T::C64] = T::F32;
  to[Op::MulsCast][T::F32] = to[Op::Abs][T::C32] = T::F16;
  to[Op::Histograms][T::U8] = T::U16;
  to[Op::ReduceSum][T::I16] = to[Op::UnPack][T::I16] = T::I32;
  to[Op::ReduceSum][T::U16] = to[Op::UnPack][T::U16] = to[Op::Pack][T::I64] = to[Op::Pack][T::U64] = T::U32;
  to[Op::UnPack][T::U8] = to[Op::Pack][T::I32] = to[Op::Pack][T::U32] = T::U16;
  to[Op::Pack][T::I16] = to[Op::Pack][T::U16] = T::U8;
  to[Op::UnPack][T::I8] = T::I16;
  to[Op::UnPack][T::I32] = T::I64;
  to[Op::UnPack][T::U32] = T::U64;

  auto& casts = to[Op::Cast];
  casts[T::I4] = {T::I16, T::F16, T::BF16};
  casts[T::I8] = {T::I16, T::I32, T::F16};
  casts[T::U8] = {T::U16, T::U32, T::F16};
  casts[T::F4E2M1] = casts[T::F4E1M2] = casts[T::F8E8M0] = T::BF16;
  casts[T::HiF8] = kFloats;
  casts[T::F8E4M3] = casts[T::F8E5M2] = T::F32;
  casts[T::I16] = kWords | kFloats | T::I4 | T::U8;
  casts[T::U16] = {T::U8, T::U32};
  casts[T::F16] = kBytes | DTypeSet{T::I4, T::HiF8, T::I16, T::I32, T::BF16, T::F32};
  casts[T::BF16] = kFloats | DTypeSet{T::F4E2M1, T::F4E1M2, T::F8E8M0, T::I32};
  casts[T::I32] = kShorts | DTypeSet{T::U8, T::I64, T::F32};
  casts[T::U32] = kShorts | T::U8;
  casts[T::F32] = {T::HiF8, T::F8E4M3, T::F8E5M2, T::I16, T::I32, T::I64, T::F16, T::BF16};
  casts[T::I64] = {T::I32, T::F32};

  using Kind = AccessKind;
  table.barriers[Kind::VEC_STORE] = {Kind::VEC_LOAD, Kind::VEC_STORE, Kind::SCALAR_LOAD, Kind::SCALAR_STORE};
  table.barriers[Kind::VEC_LOAD] = {Kind::VEC_STORE, Kind::SCALAR_STORE};
  table.barriers[Kind::SCALAR_STORE] = {Kind::VEC_LOAD, Kind::VEC_STORE};
  table.barriers[Kind::SCALAR_LOAD] = Kind::VEC_STORE;
  table.barriers[Kind::VEC_ALL] = {Kind::VEC_ALL, Kind::SCALAR_ALL};
  table.barriers[Kind::SCALAR_ALL] = Kind::VEC_ALL;
  return table;
}();

// Null for a generation without vector registers.
constexpr const RegTable* reg_table_of(const Generation& generation) {
  return generation.has_vector_registers ? &kDav3510Registers : nullptr;
}

}  // namespace ascemu
