#pragma once

#include "isa/kernel/mode_field.h"
#include "isa/kernel/reorder/lower.h"
#include "isa/model/insn/reorder/gather.h"

namespace AscendC {

struct BrcbRepeatParams {
  constexpr BrcbRepeatParams() = default;
  constexpr BrcbRepeatParams(uint16_t block, uint16_t repeat) : dstRepStride(repeat), dstBlkStride(block) {}

  uint16_t dstRepStride = ascemu::kBlocksPerRepeat;
  uint16_t dstBlkStride = 1;
  // Kernels may set these, and they have no effect.
  uint32_t blockNumber = ascemu::kBlocksPerRepeat;
  uint8_t src0BlkStride = 1;
  uint8_t src1BlkStride = 1;
  uint8_t src0RepStride = ascemu::kBlocksPerRepeat;
  uint8_t src1RepStride = ascemu::kBlocksPerRepeat;
  bool repeatStrideMode = false;
  bool strideSizeMode = false;
};

struct GatherRepeatParams : BrcbRepeatParams {
  constexpr GatherRepeatParams() = default;
  constexpr GatherRepeatParams(uint8_t block, uint8_t repeat) : BrcbRepeatParams(block, repeat) {}
};

enum class GatherMaskMode : uint8_t { VERSION_V1, VERSION_V2 };
inline constexpr GatherMaskMode defaultGatherMaskMode = GatherMaskMode::VERSION_V2;
inline constexpr GatherMaskMode defaultGahterMaskMode = defaultGatherMaskMode;

struct GatherMaskParams {
  constexpr GatherMaskParams() = default;
  constexpr GatherMaskParams(uint8_t block, uint16_t repeats, uint16_t src0_repeat, uint8_t src1_repeat)
      : src0BlockStride(block), repeatTimes(repeats), src0RepeatStride(src0_repeat), src1RepeatStride(src1_repeat) {}

  uint8_t src0BlockStride = 1;
  uint16_t repeatTimes = 0;
  uint16_t src0RepeatStride = ascemu::kBlocksPerRepeat;
  uint8_t src1RepeatStride = ascemu::kBlocksPerRepeat;
};

}  // namespace AscendC

namespace ascemu::shim {

// For these instructions a block stride of 0 means 1.
constexpr Strided block_destination(const Ref& dst, const AscendC::BrcbRepeatParams& strides) {
  return {dst, strides.dstBlkStride == 0 ? uint16_t{1} : strides.dstBlkStride, strides.dstRepStride};
}

// Base offsets wrap at 32 bits, as the offsets themselves do.
constexpr Ref gather_base(const Ref& src, uint32_t offset) { return src + static_cast<int32_t>(offset); }

inline void gather_blocks(const Strided& dst, const Ref& src, const Ref& offsets, uint8_t repeat) {
  issue_vector(VGather{DType::U32, true, dst, src, offsets, LaneMask::all(repeat)});
}

// In counter mode the mask is the number of elements in each repeat. In normal mode it is ignored.
inline void compress(DType type, const Ref& dst, const Ref& src, CompressPattern pattern, const Ref& selector,
                     const AscendC::GatherMaskParams& params, const LaneMask& mask) {
  const uint32_t elements = mask.mode == MaskMode::Count ? static_cast<uint32_t>(mask.low) : lanes_per_repeat(type);
  const Strided from{src, params.src0BlockStride, params.src0RepeatStride};
  issue_vector(VCompress{type, pattern, dst, from, selector, params.src1RepeatStride, params.repeatTimes, elements});
}

// The library call leaves normal mode, with its `mask` argument in the register.
inline uint64_t gather_mask(DType type, const Ref& dst, const Ref& src, CompressPattern pattern, const Ref& selector,
                            const AscendC::GatherMaskParams& params, bool counted, uint32_t mask) {
  set_mask_mode(MaskMode::Bits);
  set_mask_bits(0, mask);
  compress(type, dst, src, pattern, selector, params, counted ? LaneMask::counted(mask) : LaneMask{});
  return read_vector_result(spr::kGatherMaskCount);
}

}  // namespace ascemu::shim

namespace AscendC {

template <class T>
inline void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t repeat,
                 const BrcbRepeatParams& strides) {
  using namespace ascemu::shim;
  if (strides.dstBlkStride == 0 && repeat != 0 && !kNoVector) {
    warn(ascemu::FindingKind::BadOperand, "pass {1, 8} for adjacent blocks",
         "dstBlkStride is 0, which Brcb does not support; it counts as 1 here");
  }
  issue_vector(ascemu::VBroadcast{kLaneType<T>, block_destination(dst.ref(), strides), src.ref(), repeat});
}

template <class T>
inline void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets,
                   uint32_t base, ascemu::shim::MaskArgument mask, uint8_t repeat, uint16_t dstRepStride) {
  using namespace ascemu::shim;
  issue_vector(ascemu::VGather{kLaneType<T>,
                               false,
                               {dst.ref(), 1, dstRepStride},
                               gather_base(src.ref(), base),
                               offsets.ref(),
                               repeated_mask(mask, repeat)});
}

template <class T>
inline void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets,
                   uint32_t base, uint32_t count) {
  using namespace ascemu::shim;
  issue_vector(ascemu::VGather{kLaneType<T>, false, dense_lanes(dst.ref(), kLaneType<T>), gather_base(src.ref(), base),
                               offsets.ref(), counted_mask(count)});
}

template <class T>
inline void Gatherb(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets,
                    uint8_t repeat, const GatherRepeatParams& strides) {
  ascemu::shim::gather_blocks(ascemu::shim::block_destination(dst.ref(), strides), src.ref(), offsets.ref(), repeat);
}

template <class T, class U, GatherMaskMode kMode = defaultGatherMaskMode>
inline void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& pattern,
                       bool reduceMode, uint32_t mask, const GatherMaskParams& params, uint64_t& kept) {
  using namespace ascemu::shim;
  kept = gather_mask(kLaneType<T>, dst.ref(), src.ref(), ascemu::CompressPattern::Selector, pattern.ref(), params,
                     reduceMode, mask);
}

template <class T, GatherMaskMode kMode = defaultGatherMaskMode>
inline void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t pattern, bool reduceMode,
                       uint32_t mask, const GatherMaskParams& params, uint64_t& kept) {
  using namespace ascemu::shim;
  if (kOnVector && (pattern == 0 || pattern > index_of(ascemu::CompressPattern::All))) {
    fail(ascemu::FindingKind::BadOperand, "", "src1Pattern is %u, but the built-in patterns are 1 to 7", pattern);
  }
  kept = gather_mask(kLaneType<T>, dst.ref(), src.ref(), static_cast<ascemu::CompressPattern>(pattern), {}, params,
                     reduceMode, mask);
}

template <class T>
ASCEMU_NOT_2201 inline void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                    const LocalTensor<uint32_t>& offsets, uint32_t base, uint32_t count) {
  using namespace ascemu::shim;
  issue_vector(ascemu::VScatter{kLaneType<T>, gather_base(dst.ref(), base), dense_lanes(src.ref(), kLaneType<T>),
                                offsets.ref(), counted_mask(count)});
}

template <class T>
ASCEMU_NOT_2201 inline void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                    const LocalTensor<uint32_t>& offsets, uint32_t base,
                                    ascemu::shim::MaskArgument mask, uint8_t repeat, uint8_t srcRepStride) {
  using namespace ascemu::shim;
  issue_vector(ascemu::VScatter{kLaneType<T>,
                                gather_base(dst.ref(), base),
                                {src.ref(), 1, srcRepStride},
                                offsets.ref(),
                                repeated_mask(mask, repeat)});
}

}  // namespace AscendC

template <class T>
inline void vbrcb(T* dst, const T* src, uint16_t dst_block, uint16_t dst_repeat, uint8_t repeat) {
  using namespace ascemu::shim;
  issue_vector(ascemu::VBroadcast{kDType<T>, block_destination(ub_pointer(dst), {dst_block, dst_repeat}),
                                  ub_pointer(src), repeat});
}

template <class T>
inline void vgather(T* dst, const uint32_t* offsets, uint32_t base, uint16_t dst_repeat, uint8_t repeat) {
  using namespace ascemu::shim;
  issue_vector(ascemu::VGather{kDType<T>,
                               false,
                               {ub_pointer(dst), 1, dst_repeat},
                               raw_ref(ascemu::Space::UB, base),
                               ub_pointer(offsets),
                               current_mask(repeat)});
}

inline void vgatherb(void* dst, const uint32_t* offsets, uint32_t base, uint16_t dst_repeat, uint8_t dst_block,
                     uint8_t repeat) {
  using namespace ascemu::shim;
  gather_blocks(block_destination(ub_pointer(dst), {dst_block, dst_repeat}), raw_ref(ascemu::Space::UB, base),
                ub_pointer(offsets), repeat);
}

template <class T>
inline void vreducev2(T* dst, const T* src, const void* selector, uint16_t repeat, uint8_t src_block,
                      ascemu::shim::ModeField<uint8_t> pattern, uint16_t src_repeat, uint8_t selector_repeat) {
  using namespace ascemu::shim;
  compress(kDType<T>, ub_pointer(dst), ub_pointer(src), static_cast<ascemu::CompressPattern>(pattern.value),
           ub_pointer(selector), {src_block, repeat, src_repeat, selector_repeat}, current_mask(repeat));
}

inline int64_t get_rsvd_cnt() { return ascemu::shim::read_vector_result(ascemu::spr::kGatherMaskCount); }

namespace AscendC {
inline int64_t GetGatherMaskRemainCount() { return get_rsvd_cnt(); }
}  // namespace AscendC
