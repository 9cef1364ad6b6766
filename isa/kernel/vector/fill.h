#pragma once

#include "isa/kernel/vector/lower_lanes.h"

namespace AscendC {

struct CopyRepeatParams {
  constexpr CopyRepeatParams() {}
  constexpr CopyRepeatParams(uint16_t dstBlk, uint16_t srcBlk, uint16_t dstRep, uint16_t srcRep)
      : dstStride(dstBlk), srcStride(srcBlk), dstRepeatSize(dstRep), srcRepeatSize(srcRep) {}

  uint16_t dstStride = 0;
  uint16_t srcStride = 0;
  uint16_t dstRepeatSize = ascemu::kBlocksPerRepeat;
  uint16_t srcRepeatSize = ascemu::kBlocksPerRepeat;
};

}  // namespace AscendC

namespace ascemu::shim {

// In counter mode this instruction alone still repeats: each repeat copies the count, in as many blocks as it takes.
inline void copy_lanes(DType type, const LaneMask& mask, const Strided& dst, const Strided& src) {
  const LaneCall call{LaneOp::Copy, type, type};
  if (mask.mode == MaskMode::Bits) return call.strided(mask, dst, src);
  if (mask.repeat == 0) return call.strided(LaneMask::all(0), dst, src);
  for (int64_t repeat = 0; repeat < mask.repeat; ++repeat) {
    const auto row = [repeat](const Strided& operand) {
      const uint32_t onward = operand.block_stride * kBlocksPerRepeat;
      return Strided{operand.at + repeat * operand.repeat_stride * kBlockBytes, operand.block_stride,
                     static_cast<uint16_t>(onward < UINT16_MAX ? onward : UINT16_MAX)};
    };
    call.strided(mask, row(dst), row(src));
  }
}

}  // namespace ascemu::shim

namespace AscendC {

template <class T>
void Duplicate(const LocalTensor<T>& dst, ascemu::shim::ScalarOf<T> scalar, int32_t count) {
  using namespace ascemu::shim;
  lane_call<T>(ascemu::LaneOp::Duplicate, scalar_bits(scalar)).dense(counted_mask(count), dst.ref());
}

template <class T, bool isSetMask = true>
void Duplicate(const LocalTensor<T>& dst, ascemu::shim::ScalarOf<T> scalar, ascemu::shim::MaskArgument mask,
               uint8_t repeatTime, uint16_t dstBlockStride, uint8_t dstRepeatStride) {
  using namespace ascemu::shim;
  lane_call<T>(ascemu::LaneOp::Duplicate, scalar_bits(scalar))
      .strided(repeated_mask<isSetMask>(mask, repeatTime), {dst.ref(), dstBlockStride, dstRepeatStride});
}

// The vendor's library builds indices in steps that end in barriers, which kernels rely on.
template <class T>
void CreateVecIndex(const LocalTensor<T>& dst, ascemu::shim::ScalarOf<T> firstValue, uint32_t count) {
  using namespace ascemu::shim;
  lane_call<T>(ascemu::LaneOp::Index, scalar_bits(firstValue)).dense(counted_mask(count), dst.ref());
  vector_barrier();
}

template <class T>
void CreateVecIndex(const LocalTensor<T>& dst, ascemu::shim::ScalarOf<T> firstValue, ascemu::shim::MaskArgument mask,
                    uint8_t repeatTime, uint16_t dstBlkStride, uint8_t dstRepStride) {
  using namespace ascemu::shim;
  lane_call<T>(ascemu::LaneOp::Index, scalar_bits(firstValue))
      .strided(repeated_mask(mask, repeatTime), {dst.ref(), dstBlkStride, dstRepStride});
  vector_barrier();
}

template <class T, bool isSetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, ascemu::shim::MaskArgument mask, uint8_t repeatTime,
          const CopyRepeatParams& params) {
  using namespace ascemu::shim;
  copy_lanes(kLaneType<T>, repeated_mask<isSetMask>(mask, repeatTime),
             {dst.ref(), params.dstStride, params.dstRepeatSize}, {src.ref(), params.srcStride, params.srcRepeatSize});
}

}  // namespace AscendC
