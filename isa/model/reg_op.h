#pragma once

#include "isa/model/enum.h"

// The register instructions of a vector function. Traces hold these enumerators as numbers, so only append to them.

namespace ascemu {

// The names are the API's, apart from these:
//   Broadcast: Duplicate of a register's first lane.   Permute: Gather from a register.
//   MaskFromBits: MaskGenWithRegTensor.   StoreSqueezed: StoreUnAlign at the offset in AR.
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
            LocalMemBar, ClearSpr)
// clang-format on

ASCEMU_ENUM(RegFamily, Lanes, Reduce, Shuffle, Mask, Load, Store, Control)

constexpr RegFamily family_of(RegOp op) {
  if (op < RegOp::ReduceSum) return RegFamily::Lanes;
  if (op < RegOp::Broadcast) return RegFamily::Reduce;
  if (op < RegOp::CreateMask) return RegFamily::Shuffle;
  if (op < RegOp::Load) return RegFamily::Mask;
  if (op < RegOp::Store) return RegFamily::Load;
  return op < RegOp::LocalMemBar ? RegFamily::Store : RegFamily::Control;
}

// How a load spreads memory over its registers, and how a store collects it.
ASCEMU_ENUM(LoadMode, Normal, Broadcast, Upsample, Downsample, Unpack, Unpack4, Block, ElementToBlock, Deinterleave)
// Only a two-register tensor's Interleave obeys the mask: that is MaskedInterleave.
ASCEMU_ENUM(StoreMode, Normal, FirstElement, Pack, Pack4, Interleave, MaskedInterleave)
// These two are in the order of the API's MaskPattern and MemType.
ASCEMU_ENUM(LanePattern, ALL, VL1, VL2, VL3, VL4, VL8, VL16, VL32, VL64, VL128, M3, M4, H, Q, ALLF)
ASCEMU_ENUM(AccessKind, VEC_STORE, VEC_LOAD, SCALAR_STORE, SCALAR_LOAD, VEC_ALL, SCALAR_ALL)

}  // namespace ascemu
