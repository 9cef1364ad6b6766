#pragma once

#include "isa/kernel/reorder/lower.h"
#include "isa/model/insn/reorder/reduce.h"

// The reductions that are one instruction each.

enum Order_t { VALUE_INDEX, INDEX_VALUE, ONLY_VALUE, ONLY_INDEX };

namespace AscendC {

enum class ReduceType { NONE = -1, SUM, MAX, MIN };
enum class ReduceOrder : uint8_t { ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX };

}  // namespace AscendC

namespace ascemu::shim {

struct ReduceStrides {
  int32_t dst_repeat = 1;
  int32_t src_block = 1;
  int32_t src_repeat = kBlocksPerRepeat;
};

inline VReduce reduction(ReduceOp op, ReduceGroup group, DType type, const Ref& dst, const Ref& src,
                         const LaneMask& mask, const ReduceStrides& strides,
                         ReduceOutput output = ReduceOutput::Value) {
  const Strided from{src, static_cast<uint16_t>(strides.src_block), static_cast<uint16_t>(strides.src_repeat)};
  VReduce insn{op, group, output, type, dst, static_cast<uint16_t>(strides.dst_repeat), from, mask, saturating()};
  insn.fills_empty = kIs3510 && group != ReduceGroup::Repeat && mask.mode == MaskMode::Bits;
  return insn;
}

template <AscendC::ReduceType kType, ReduceGroup kGroup, bool isSetMask, class T, class U>
inline void reduce_tensor(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<U>& src,
                          const MaskArgument& mask, int32_t repeat, const ReduceStrides& strides,
                          AscendC::ReduceOrder order = AscendC::ReduceOrder::ORDER_ONLY_VALUE) {
  static_assert(kType != AscendC::ReduceType::NONE, "a reduction is a SUM, a MAX or a MIN");
  static_assert(kHostOnly<T> || kLaneType<T> == kLaneType<U>, "on this chip a reduction keeps its type");
  constexpr auto kOp = static_cast<ReduceOp>(kType);
  const auto output = kOp == ReduceOp::Sum ? ReduceOutput::Value : static_cast<ReduceOutput>(order);
  issue_vector(reduction(kOp, kGroup, kLaneType<U>, dst.ref(), src.ref(), repeated_mask<isSetMask>(mask, repeat),
                         strides, output));
}

template <class T>
inline void reduce_raw(ReduceOp op, ReduceGroup group, T* dst, const T* src, uint8_t repeat,
                       const ReduceStrides& strides, ReduceOutput output = ReduceOutput::Value) {
  issue_vector(
      reduction(op, group, kDType<T>, ub_pointer(dst), ub_pointer(src), current_mask(repeat), strides, output));
}

}  // namespace ascemu::shim

namespace AscendC {

template <ReduceType kType, class T, class U, bool isSetMask = true>
inline void ReduceRepeat(const LocalTensor<T>& dst, const LocalTensor<U>& src, ascemu::shim::MaskArgument mask,
                         int32_t repeat, int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,
                         ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {
  ascemu::shim::reduce_tensor<kType, ascemu::ReduceGroup::Repeat, isSetMask>(
      dst, src, mask, repeat, {dstRepStride, srcBlkStride, srcRepStride}, order);
}

template <ReduceType kType, class T, class U, bool isSetMask = true>
inline void ReduceDataBlock(const LocalTensor<T>& dst, const LocalTensor<U>& src, ascemu::shim::MaskArgument mask,
                            int32_t repeat, int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride) {
  ascemu::shim::reduce_tensor<kType, ascemu::ReduceGroup::Block, isSetMask>(dst, src, mask, repeat,
                                                                            {dstRepStride, srcBlkStride, srcRepStride});
}

template <ReduceType kType, class T, class U, bool isSetMask = true>
inline void ReducePairElem(const LocalTensor<T>& dst, const LocalTensor<U>& src, ascemu::shim::MaskArgument mask,
                           int32_t repeat, int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride) {
  static_assert(kType == ReduceType::SUM, "ReducePairElem only adds");
  ascemu::shim::reduce_tensor<kType, ascemu::ReduceGroup::Pair, isSetMask>(dst, src, mask, repeat,
                                                                           {dstRepStride, srcBlkStride, srcRepStride});
}

// The older spellings. Those of blocks and pairs take the repeat count before the mask.
#define ASCEMU_OLD_GROUP_REDUCE(Name, Modern, TYPE)                                                        \
  template <class T, bool isSetMask = true>                                                                \
  inline void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeat,                   \
                   ascemu::shim::MaskArgument mask, int32_t dstRepStride, int32_t srcBlkStride,            \
                   int32_t srcRepStride) {                                                                 \
    AscendC::Modern<ReduceType::TYPE, T, T, isSetMask>(dst, src, mask, repeat, dstRepStride, srcBlkStride, \
                                                       srcRepStride);                                      \
  }
ASCEMU_OLD_GROUP_REDUCE(BlockReduceSum, ReduceDataBlock, SUM)
ASCEMU_OLD_GROUP_REDUCE(BlockReduceMax, ReduceDataBlock, MAX)
ASCEMU_OLD_GROUP_REDUCE(BlockReduceMin, ReduceDataBlock, MIN)
ASCEMU_OLD_GROUP_REDUCE(PairReduceSum, ReducePairElem, SUM)
#undef ASCEMU_OLD_GROUP_REDUCE

#define ASCEMU_OLD_WHOLE_REDUCE(Name, TYPE)                                                                           \
  template <class T, bool isSetMask = true>                                                                           \
  inline void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, ascemu::shim::MaskArgument mask,             \
                   int32_t repeat, int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,                  \
                   ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {                                              \
    ReduceRepeat<ReduceType::TYPE, T, T, isSetMask>(dst, src, mask, repeat, dstRepStride, srcBlkStride, srcRepStride, \
                                                    order);                                                           \
  }
ASCEMU_OLD_WHOLE_REDUCE(WholeReduceSum, SUM)
ASCEMU_OLD_WHOLE_REDUCE(WholeReduceMax, MAX)
ASCEMU_OLD_WHOLE_REDUCE(WholeReduceMin, MIN)
#undef ASCEMU_OLD_WHOLE_REDUCE

template <class T, bool isSetMask = true>
inline void RepeatReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeat, int32_t mask,
                            int32_t /*dstBlkStride*/, int32_t srcBlkStride, int32_t dstRepStride,
                            int32_t srcRepStride) {
  WholeReduceSum<T, isSetMask>(dst, src, mask, repeat, dstRepStride, srcBlkStride, srcRepStride);
}

template <class T>
inline T GetReduceRepeatSumSpr() {
  return ascemu::shim::from_bits<T>(ascemu::shim::read_vector_result(ascemu::spr::kAccumulator));
}

template <class T>
inline void GetReduceRepeatMaxMinSpr(T& value, T& index) {
  const uint64_t both = ascemu::shim::read_vector_result(ascemu::spr::kMaxMin);
  value = ascemu::shim::from_bits<T>(both);
  index = ascemu::shim::from_bits<T>(both >> 32);
}

template <class T>
inline void GetReduceRepeatMaxMinSpr(T& /*value*/) {
  static_assert(ascemu::shim::kHostOnly<T>, "on this chip the getter of an extreme takes a value and an index");
}

template <class T>
inline T GetAccVal() {
  return GetReduceRepeatSumSpr<T>();
}
// The old form gives the register's bits.
inline int64_t GetAccVal() { return GetReduceRepeatSumSpr<int64_t>(); }

template <class T, class... Index>
inline void GetReduceMaxMinCount(T& value, Index&... index) {
  GetReduceRepeatMaxMinSpr<T>(value, index...);
}

}  // namespace AscendC

#define ASCEMU_RAW_GROUP_REDUCE(name, Op, Group)                                                  \
  template <class T>                                                                              \
  inline void name(T* dst, const T* src, uint8_t repeat, uint16_t dst_repeat, uint16_t src_block, \
                   uint16_t src_repeat) {                                                         \
    ascemu::shim::reduce_raw(ascemu::ReduceOp::Op, ascemu::ReduceGroup::Group, dst, src, repeat,  \
                             {dst_repeat, src_block, src_repeat});                                \
  }
ASCEMU_RAW_GROUP_REDUCE(vcgadd, Sum, Block)
ASCEMU_RAW_GROUP_REDUCE(vcgmax, Max, Block)
ASCEMU_RAW_GROUP_REDUCE(vcgmin, Min, Block)
ASCEMU_RAW_GROUP_REDUCE(vcpadd, Sum, Pair)
#undef ASCEMU_RAW_GROUP_REDUCE

template <class T>
inline void vcadd(T* dst, const T* src, uint8_t repeat, uint16_t dst_repeat, uint16_t src_block, uint16_t src_repeat,
                  bool to_accumulator = false) {
  using namespace ascemu;
  shim::reduce_raw(ReduceOp::Sum, ReduceGroup::Repeat, dst, src, repeat, {dst_repeat, src_block, src_repeat},
                   to_accumulator ? ReduceOutput::Nothing : ReduceOutput::Value);
}

template <class T>
inline void vcmax(T* dst, const T* src, uint8_t repeat, uint16_t dst_repeat, uint16_t src_block, uint16_t src_repeat,
                  Order_t order = VALUE_INDEX) {
  using namespace ascemu;
  shim::reduce_raw(ReduceOp::Max, ReduceGroup::Repeat, dst, src, repeat, {dst_repeat, src_block, src_repeat},
                   static_cast<ReduceOutput>(order));
}

template <class T>
inline void vcmin(T* dst, const T* src, uint8_t repeat, uint16_t dst_repeat, uint16_t src_block, uint16_t src_repeat,
                  Order_t order = VALUE_INDEX) {
  using namespace ascemu;
  shim::reduce_raw(ReduceOp::Min, ReduceGroup::Repeat, dst, src, repeat, {dst_repeat, src_block, src_repeat},
                   static_cast<ReduceOutput>(order));
}

inline int64_t get_acc_val() { return ascemu::shim::read_vector_result(ascemu::spr::kAccumulator); }
inline int64_t get_max_min_cnt() { return ascemu::shim::read_vector_result(ascemu::spr::kMaxMin); }
