#pragma once

#include "isa/model/lane_op.h"

// The register instructions of a vector function. Traces hold these enumerators as numbers, so only append to them.

namespace ascemu {

// The names are the API's, apart from these:
//   Broadcast: Duplicate of a register's first lane.   Permute: Gather from a register.
//   MaskFromBits: MaskGenWithRegTensor.   StoreSqueezed: StoreUnAlign at the offset in AR.
//   StoreSpr: the intrinsic sprsts, which stores AR.
// clang-format off
ASCEMU_ENUM(RegOp,
            Add, Sub, Mul, Div, Max, Min, And, Or, Xor, ShiftLeft, ShiftRight, Prelu, AbsSub, ExpSub, MulAddDst,
            MulDstAdd, MulsCast, Mull, AddC, SubC, Abs, Neg, Not, Relu, Exp, Ln, Log2, Log10, Sqrt, Truncate, Cast,
            Move, Select, Compare, Duplicate, Arange,
            ReduceSum, ReduceMax, ReduceMin, Histograms, Unsqueeze,
            Broadcast, Interleave, DeInterleave, Pack, UnPack, Squeeze, Permute,
            CreateMask, UpdateMask, MoveMask, MaskMove, MaskNot, MaskAnd, MaskOr, MaskXor, MaskSelect, MaskInterleave,
            MaskDeInterleave, MaskPack, MaskUnPack, MaskFromBits,
            Load, LoadBlocks, LoadUnAlignPre, LoadUnAlign, Gather, GatherB, LoadMask, LoadScalar,
            Store, StoreBlocks, StoreUnAlign, StoreSqueezed, StoreUnAlignPost, Scatter, StoreMask, StoreMaskUnAlign,
            StoreScalar,
            LocalMemBar, ClearSpr, StoreSpr)
// clang-format on

ASCEMU_ENUM(RegFamily, Lanes, Reduce, Shuffle, Mask, Load, Store, Control)

struct RegOpFacts {
  RegFamily family = RegFamily::Lanes;
  // What the lane engine computes for it, if it is one of those.
  LaneOp lane_op = LaneOp::Copy;
};

// clang-format off
#define ASCEMU_LANES(name) case RegOp::name: return {RegFamily::Lanes, LaneOp::name};
constexpr RegOpFacts facts_of(RegOp op) {
  switch (op) {
    ASCEMU_LANES(Add) ASCEMU_LANES(Sub) ASCEMU_LANES(Mul) ASCEMU_LANES(Div) ASCEMU_LANES(Max) ASCEMU_LANES(Min)
    ASCEMU_LANES(And) ASCEMU_LANES(Or) ASCEMU_LANES(Xor) ASCEMU_LANES(ShiftLeft) ASCEMU_LANES(ShiftRight)
    ASCEMU_LANES(Prelu) ASCEMU_LANES(AbsSub) ASCEMU_LANES(ExpSub) ASCEMU_LANES(MulAddDst) ASCEMU_LANES(MulsCast)
    ASCEMU_LANES(Abs) ASCEMU_LANES(Neg) ASCEMU_LANES(Not) ASCEMU_LANES(Relu) ASCEMU_LANES(Exp) ASCEMU_LANES(Ln)
    ASCEMU_LANES(Log2) ASCEMU_LANES(Log10) ASCEMU_LANES(Sqrt) ASCEMU_LANES(Truncate) ASCEMU_LANES(Cast)
    case RegOp::MulDstAdd: return {RegFamily::Lanes, LaneOp::FusedMulAdd};
    case RegOp::Arange: return {RegFamily::Lanes, LaneOp::Index};
    case RegOp::Mull: case RegOp::AddC: case RegOp::SubC: case RegOp::Move: case RegOp::Select: case RegOp::Compare:
    case RegOp::Duplicate:
      return {RegFamily::Lanes};
    case RegOp::ReduceSum: case RegOp::ReduceMax: case RegOp::ReduceMin: case RegOp::Histograms:
    case RegOp::Unsqueeze:
      return {RegFamily::Reduce};
    case RegOp::Broadcast: case RegOp::Interleave: case RegOp::DeInterleave: case RegOp::Pack: case RegOp::UnPack:
    case RegOp::Squeeze: case RegOp::Permute:
      return {RegFamily::Shuffle};
    case RegOp::CreateMask: case RegOp::UpdateMask: case RegOp::MoveMask: case RegOp::MaskMove: case RegOp::MaskNot:
    case RegOp::MaskAnd: case RegOp::MaskOr: case RegOp::MaskXor: case RegOp::MaskSelect:
    case RegOp::MaskInterleave: case RegOp::MaskDeInterleave: case RegOp::MaskPack: case RegOp::MaskUnPack:
    case RegOp::MaskFromBits:
      return {RegFamily::Mask};
    case RegOp::Load: case RegOp::LoadBlocks: case RegOp::LoadUnAlignPre: case RegOp::LoadUnAlign:
    case RegOp::Gather: case RegOp::GatherB: case RegOp::LoadMask: case RegOp::LoadScalar:
      return {RegFamily::Load};
    case RegOp::Store: case RegOp::StoreBlocks: case RegOp::StoreUnAlign: case RegOp::StoreSqueezed:
    case RegOp::StoreUnAlignPost: case RegOp::Scatter: case RegOp::StoreMask: case RegOp::StoreMaskUnAlign:
    case RegOp::StoreScalar: case RegOp::StoreSpr:
      return {RegFamily::Store};
    case RegOp::LocalMemBar: case RegOp::ClearSpr:
      return {RegFamily::Control};
  }
  return {RegFamily::Control};
}
#undef ASCEMU_LANES
// clang-format on

constexpr RegFamily family_of(RegOp op) { return facts_of(op).family; }

// How a load spreads memory over its registers, and how a store collects it.
ASCEMU_ENUM(LoadMode, Normal, Broadcast, Upsample, Downsample, Unpack, Unpack4, Block, ElementToBlock, Deinterleave)
// Only a two-register tensor's Interleave obeys the mask: that is MaskedInterleave.
ASCEMU_ENUM(StoreMode, Normal, FirstElement, Pack, Pack4, Interleave, MaskedInterleave)
// These two are in the order of the API's MaskPattern and MemType.
ASCEMU_ENUM(LanePattern, ALL, VL1, VL2, VL3, VL4, VL8, VL16, VL32, VL64, VL128, M3, M4, H, Q, ALLF)
ASCEMU_ENUM(AccessKind, VEC_STORE, VEC_LOAD, SCALAR_STORE, SCALAR_LOAD, VEC_ALL, SCALAR_ALL)

}  // namespace ascemu
