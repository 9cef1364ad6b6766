#pragma once

#include "isa/kernel/reorder/gather.h"

namespace ascemu::shim {

// Fills one block for each of `count` halves.
inline void broadcast_weights(const Ref& dst, const Ref& weights, int64_t count) {
  // An even number of repeats ends on a block of the source.
  constexpr int64_t kStep = (kMaxRepeat - 1) * kBlocksPerRepeat;
  for (int64_t done = 0; done < count; done += kStep) {
    const int64_t repeat = ceil_div(count - done < kStep ? count - done : kStep, kBlocksPerRepeat);
    issue_vector(VBroadcast{DType::F16, {dst + done * kBlockBytes}, weights + done * 2, static_cast<uint8_t>(repeat)});
  }
}

}  // namespace ascemu::shim

namespace AscendC {

// Each of vRepeat rows is the sum of hRepeat terms. A term is eight gathered blocks, times one weight or, with
// `weightPerBlock`, eight.
template <class T>
inline void BilinearInterpolation(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                  const LocalTensor<uint32_t>& offsets, const LocalTensor<T>& weights,
                                  ascemu::shim::MaskArgument mask, uint8_t hRepeat, bool weightPerBlock,
                                  uint16_t dstBlkStride, uint16_t vROffset, uint8_t vRepeat,
                                  const LocalTensor<uint8_t>& work) {
  using namespace ascemu;
  using namespace ascemu::shim;
  static_assert(kHostOnly<T> || kLaneType<T> == DType::F16, "BilinearInterpolation works on half");
  if (hRepeat == 0) return;
  const uint16_t per_term = weightPerBlock ? kBlocksPerRepeat : 1;
  const Ref terms = work.ref(), factors = terms + int64_t{hRepeat} * kRepeatBytes;
  const LaneMask lanes = repeated_mask(mask, 1);
  broadcast_weights(factors, weights.ref(), int64_t{hRepeat} * vRepeat * per_term);
  for (int64_t row = 0; row < vRepeat; ++row) {
    const Strided sum{dst.ref() + row * vROffset * 2, dstBlkStride};
    const Strided factor{factors + row * hRepeat * per_term * kBlockBytes, weightPerBlock, per_term};
    vector_barrier();
    gather_blocks({terms}, src.ref(), offsets.ref() + row * hRepeat * kBlocksPerRepeat * 4, hRepeat);
    vector_barrier();
    lane_call<T>(LaneOp::Mul)
        .strided(repeated_mask(mask, hRepeat), hRepeat == 1 ? sum : Strided{terms}, {terms}, factor);
    for (int64_t term = 1; term < hRepeat; ++term) {
      vector_barrier();
      lane_call<T>(LaneOp::Add).strided(lanes, sum, term == 1 ? Strided{terms} : sum, {terms + term * kRepeatBytes});
    }
  }
}

}  // namespace AscendC
