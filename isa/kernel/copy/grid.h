#pragma once

#include "isa/kernel/tensor.h"
#include "isa/model/insn/copy/grid.h"
#include "isa/model/insn/copy/markers.h"

// Multi-dimensional copies (NDDMA).

namespace AscendC {

struct NdDmaConfig {
  static constexpr uint16_t unsetPad = 0xffff;

  bool isNearestValueMode = false;
  // These apply to every dimension, in place of those in the parameters.
  uint16_t loopLpSize = unsetPad;
  uint16_t loopRpSize = unsetPad;
  bool ascOptimize = false;
};

using MultiCopyConfig = NdDmaConfig;
inline constexpr NdDmaConfig kDefaultNdDmaConfig{};
inline constexpr NdDmaConfig kDefaultMultiCopyConfig{};

template <uint8_t kRank>
struct MultiCopyLoopInfo {
  static_assert(kRank >= 1 && kRank <= ascemu::GridCopy::kRank, "a copy has 1 to 5 dimensions");

  uint64_t loopSrcStride[kRank] = {};
  uint32_t loopDstStride[kRank] = {};
  uint32_t loopSize[kRank] = {};
  uint8_t loopLpSize[kRank] = {};
  uint8_t loopRpSize[kRank] = {};
};

template <class T, uint8_t kRank>
struct MultiCopyParams {
  MultiCopyLoopInfo<kRank> loopInfo;
  T constantValue;
};

template <uint8_t kRank>
using NdDmaLoopInfo = MultiCopyLoopInfo<kRank>;
template <class T, uint8_t kRank>
using NdDmaParams = MultiCopyParams<T, kRank>;

template <class T, uint8_t kRank, const NdDmaConfig& config = kDefaultNdDmaConfig>
ASCEMU_ONLY_3510 inline std::enable_if_t<kRank != 0> DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
                                                              const MultiCopyParams<PrimT<T>, kRank>& params) {
  if (ascemu::shim::kNoVector) return;
  ascemu::GridCopy copy{dst.ref(), src.ref(), sizeof(PrimT<T>)};
  const auto pad = [](uint16_t for_all, uint8_t own) -> uint8_t {
    return for_all == NdDmaConfig::unsetPad ? own : for_all;
  };
  const MultiCopyLoopInfo<kRank>& loops = params.loopInfo;
  for (uint32_t i = 0; i < kRank; ++i) {
    copy.axes[i] = {loops.loopSize[i], pad(config.loopLpSize, loops.loopLpSize[i]),
                    pad(config.loopRpSize, loops.loopRpSize[i]), loops.loopDstStride[i], loops.loopSrcStride[i]};
  }
  copy.nearest = config.isNearestValueMode;
  // Kernels that pad nothing often leave the value unset.
  for (const ascemu::GridAxis& axis : copy.axes) {
    if (axis.padded_size() != axis.size && !copy.nearest) copy.pad_value = ascemu::shim::to_bits(params.constantValue);
  }
  ascemu::issue(copy);
}

ASCEMU_ONLY_3510 inline void NdDmaDci() {
  if (!ascemu::shim::kNoVector) ascemu::issue(ascemu::GridCacheDrop{});
}

}  // namespace AscendC
