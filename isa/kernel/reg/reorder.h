#pragma once

#include "isa/kernel/reg/compute.h"
#include "isa/kernel/reorder/reduce.h"

// Register instructions that combine lanes, or move them within registers.

namespace ascemu::shim {

template <AscendC::ReduceType kType, ReduceGroup kGroup, class Dst, class Src>
ASCEMU_REG void reduce_register(Dst& dst, const Src& src, const vector_bool& mask) {
  using AscendC::ReduceType;
  static_assert(kType != ReduceType::NONE, "a reduction is a SUM, a MAX or a MIN");
  constexpr RegOp kOp = kType == ReduceType::SUM   ? RegOp::ReduceSum
                        : kType == ReduceType::MAX ? RegOp::ReduceMax
                                                   : RegOp::ReduceMin;
  record_register_op(kComputes<kOp, Dst, Src, 0, kGroup>, 0, &dst, &src, nullptr, &mask);
}

template <RegOp kOp, class Tensor>
ASCEMU_REG void weave_registers(Tensor& dst0, Tensor& dst1, Tensor& src0, Tensor& src1) {
  for (int i = 0; i < Tensor::REG_NUM; ++i) {
    record_register_op(kMovesEach<kOp, Tensor>, 0, &dst0.reg[i], &src0.reg[i], &src1.reg[i], nullptr, &dst1.reg[i]);
  }
}

}  // namespace ascemu::shim

#define ASCEMU_REG_REDUCE(Name, type, group)                                                     \
  template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class U>         \
  ASCEMU_REG void Name(U& dst, const U& src, const MaskReg& mask) {                              \
    ascemu::shim::reduce_register<ReduceType::type, ascemu::ReduceGroup::group>(dst, src, mask); \
  }

#define ASCEMU_REG_SQUEEZE(Name, Inverse)                                                                         \
  template <class T = DefaultType, GatherMaskMode store = GatherMaskMode::NO_STORE_REG, class U>                  \
  ASCEMU_REG void Name(U& dst, U& src, const MaskReg& mask) {                                                     \
    ascemu::record_register_op(ascemu::shim::kMoves<ascemu::RegOp::Squeeze, U, 0, store>, 0, &dst, &src, nullptr, \
                               &mask);                                                                            \
  }                                                                                                               \
  template <class T = DefaultType, class U>                                                                       \
  ASCEMU_REG void Inverse(U& dst, const MaskReg& mask) {                                                          \
    ascemu::record_register_op(ASCEMU_REG_OP(Unsqueeze, U), 0, &dst, nullptr, nullptr, &mask);                    \
  }

namespace AscendC::Reg {

using ReduceType = AscendC::ReduceType;

template <ReduceType type = ReduceType::SUM, class T = DefaultType, class U = DefaultType,
          MaskMergeMode mode = MaskMergeMode::ZEROING, class S, class V>
ASCEMU_REG void Reduce(S& dst, const V& src, const MaskReg& mask) {
  ascemu::shim::reduce_register<type, ascemu::ReduceGroup::Repeat>(dst, src, mask);
}

template <class T = DefaultType, class U = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class S, class V>
ASCEMU_REG void ReduceSum(S& dst, const V& src, const MaskReg& mask) {
  ascemu::shim::reduce_register<ReduceType::SUM, ascemu::ReduceGroup::Repeat>(dst, src, mask);
}

template <ReduceType type = ReduceType::SUM, class T = DefaultType, MaskMergeMode mode, class U>
ASCEMU_REG void ReduceDataBlock(U& dst, const U& src, const MaskReg& mask) {
  ascemu::shim::reduce_register<type, ascemu::ReduceGroup::Block>(dst, src, mask);
}

template <ReduceType type = ReduceType::SUM, class T = DefaultType, class U = DefaultType,
          MaskMergeMode mode = MaskMergeMode::ZEROING, class S, class V>
ASCEMU_REG void ReduceDataBlock(S& dst, const V& src, const MaskReg& mask) {
  ascemu::shim::reduce_register<type, ascemu::ReduceGroup::Block>(dst, src, mask);
}

template <PairReduce type = PairReduce::SUM, class T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING,
          class U>
ASCEMU_REG void PairReduceElem(U& dst, const U& src, const MaskReg& mask) {
  ascemu::shim::reduce_register<ReduceType::SUM, ascemu::ReduceGroup::Pair>(dst, src, mask);
}

ASCEMU_REG_REDUCE(ReduceMax, MAX, Repeat)
ASCEMU_REG_REDUCE(ReduceMin, MIN, Repeat)
ASCEMU_REG_REDUCE(ReduceSumWithDataBlock, SUM, Block)
ASCEMU_REG_REDUCE(ReduceMaxWithDataBlock, MAX, Block)
ASCEMU_REG_REDUCE(ReduceMinWithDataBlock, MIN, Block)
ASCEMU_REG_REDUCE(PairReduceSum, SUM, Pair)
ASCEMU_REG_SQUEEZE(Squeeze, Unsqueeze)
ASCEMU_REG_SQUEEZE(GatherMask, PrefixSum)

template <class T = DefaultType, class U = DefaultType, HistogramsBinType bin, HistogramsType type, class S, class V>
ASCEMU_REG void Histograms(V& dst, S& src, const MaskReg& mask) {
  ascemu::record_register_op(ASCEMU_REG_OP(Histograms, V, S, ascemu::RegCode::kMerge, type, bin), 0, &dst, &src,
                             nullptr, &mask);
}

template <class T = DefaultType, HighLowPart pos = HighLowPart::LOWEST, MaskMergeMode mode = MaskMergeMode::ZEROING,
          class S>
ASCEMU_REG void Duplicate(S& dst, S& src, const MaskReg& mask) {
  for (int i = 0; i < S::REG_NUM; ++i) {
    ascemu::record_register_op(ascemu::shim::kMovesEach<ascemu::RegOp::Broadcast, S, ASCEMU_REG_FLAGS(mode), pos>, 0,
                               &dst.reg[i], &src.reg[i], nullptr, &mask);
  }
}

template <class T = DefaultType, class U>
ASCEMU_REG ascemu::shim::IfRegTensor<U> Interleave(U& dst0, U& dst1, U& src0, U& src1) {
  ascemu::shim::weave_registers<ascemu::RegOp::Interleave>(dst0, dst1, src0, src1);
}

template <class T = DefaultType, class U>
ASCEMU_REG ascemu::shim::IfRegTensor<U> DeInterleave(U& dst0, U& dst1, U& src0, U& src1) {
  ascemu::shim::weave_registers<ascemu::RegOp::DeInterleave>(dst0, dst1, src0, src1);
}

template <class T = DefaultType, class U = DefaultType, HighLowPart part = HighLowPart::LOWEST, class S, class V>
ASCEMU_REG ascemu::shim::IfRegTensor<S> Pack(S& dst, V& src) {
  static_assert(2 * sizeof(typename S::ActualT) == sizeof(typename V::ActualT), "Pack halves the width of the lanes");
  if constexpr (V::REG_NUM == 2) {
    ascemu::record_register_op(ascemu::shim::kMoves<ascemu::RegOp::Move, S>, 0, &dst, &src, nullptr, nullptr);
  } else {
    ascemu::record_register_op(ASCEMU_REG_OP(Pack, S, V, 0, 0, part), 0, &dst, &src, nullptr, nullptr);
  }
}

template <class T = DefaultType, class U = DefaultType, HighLowPart part = HighLowPart::LOWEST, class S, class V>
ASCEMU_REG ascemu::shim::IfRegTensor<S> UnPack(S& dst, V& src) {
  static_assert(sizeof(typename S::ActualT) == 2 * sizeof(typename V::ActualT),
                "UnPack doubles the width of the lanes");
  ascemu::record_register_op(ASCEMU_REG_OP(UnPack, S, V, 0, 0, part), 0, &dst, &src, nullptr, nullptr);
}

template <class T = DefaultType, class U = DefaultType, class S, class V>
ASCEMU_REG void Gather(S& dst, S& src, V& indices) {
  static_assert(sizeof(typename S::ActualT) == sizeof(typename V::ActualT), "the indices are as wide as the lanes");
  ascemu::record_register_op(ascemu::shim::kMoves<ascemu::RegOp::Permute, S>, 0, &dst, &src, &indices, nullptr);
}

}  // namespace AscendC::Reg

#undef ASCEMU_REG_REDUCE
#undef ASCEMU_REG_SQUEEZE
