#pragma once

#include <algorithm>

#include "tests/bench/programs/everyday/suite.h"
#include "tiling/tiling_api.h"

// Arithmetic on short rows.

namespace everyday {

constexpr uint32_t kRow = 96;
constexpr uint32_t kRows = 32;
constexpr uint32_t kTile = kRows * kRow;

template <class Row>
void each_row(const float* x, float* y, uint32_t tiles, uint32_t outputs, const Row& row) {
  for (size_t i = 0; i < size_t{tiles} * kRows; ++i) row(x + i * kRow, y + i * outputs);
}

inline __global__ __vector__ void rms_norm(GM_ADDR x, GM_ADDR /*indices*/, GM_ADDR y, uint32_t tiles) {
  for_each_tile<kTile, kTile, 512>(x, y, tiles, [](Tile out, Tile in, Tile scratch) {
    for (uint32_t at = 0; at < kTile; at += kRow) {
      Mul(scratch, in[at], in[at], kRow);
      ReduceSum(scratch[128], scratch, scratch[256], kRow);
      // NOLINTNEXTLINE(performance-type-promotion-in-math-fn): device code has no std::sqrt.
      Muls(out[at], in[at], 1 / sqrt(scratch.GetValue(128) / kRow + 1e-6F), kRow);
    }
  });
}

inline void plain_rms_norm(const float* __restrict x, const int32_t* /*indices*/, float* __restrict y, uint32_t tiles) {
  each_row(x, y, tiles, kRow, [](const float* in, float* out) {
    const float scale = 1 / std::sqrt(std::inner_product(in, in + kRow, in, 0.0F) / kRow + 1e-6F);
    for (uint32_t i = 0; i < kRow; ++i) out[i] = in[i] * scale;
  });
}

inline __global__ __vector__ void softmax(GM_ADDR x, GM_ADDR /*indices*/, GM_ADDR y, uint32_t tiles) {
  for_each_tile<kRow, kRow, 256>(x, y, tiles * kRows, [](Tile out, Tile in, Tile scratch) {
    ReduceMax(scratch, in, scratch[64], kRow);
    Adds(out, in, -scratch.GetValue(0), kRow);
    Exp(out, out, kRow);
    ReduceSum(scratch, out, scratch[64], kRow);
    Muls(out, out, 1 / scratch.GetValue(0), kRow);
  });
}

inline void plain_softmax(const float* __restrict x, const int32_t* /*indices*/, float* __restrict y, uint32_t tiles) {
  each_row(x, y, tiles, kRow, [](const float* in, float* out) {
    const float peak = *std::max_element(in, in + kRow);
    float total = 0;
    for (uint32_t i = 0; i < kRow; ++i) total += out[i] = std::exp(in[i] - peak);
    for (uint32_t i = 0; i < kRow; ++i) out[i] /= total;
  });
}

inline __global__ __vector__ void running_sums(GM_ADDR x, GM_ADDR /*indices*/, GM_ADDR y, uint32_t tiles) {
  for_each_tile<kTile, kTile, 4 * kTile>(x, y, tiles, [](Tile out, Tile in, Tile scratch) {
    LocalTensor<float> sums = out, last_row = scratch;
    LocalTensor<uint8_t> temporary = scratch[kTile].ReinterpretCast<uint8_t>();
    CumSum<float>(sums, last_row, in, temporary, CumSumInfo{kRows, kRow});
  });
}

inline void plain_running_sums(const float* __restrict x, const int32_t* /*indices*/, float* __restrict y,
                               uint32_t tiles) {
  each_row(x, y, tiles, kRow, [](const float* in, float* out) { std::partial_sum(in, in + kRow, out); });
}

constexpr uint32_t kTop = 8;

inline __global__ __vector__ void top_k(GM_ADDR x, GM_ADDR y, uint32_t tiles, TopkTiling tiling) {
  for_each_tile<kTile, kRows * kTop, 4 * kTile>(x, y, tiles, [&](Tile out, Tile in, Tile scratch) {
    TopK<float>(out, scratch.ReinterpretCast<int32_t>(), in, LocalTensor<int32_t>(), LocalTensor<bool>(),
                scratch[kTile].ReinterpretCast<uint8_t>(), kTop, tiling, TopKInfo{kRows, kRow, kRow});
  });
}

inline void launch_top_k(GM_ADDR x, GM_ADDR /*indices*/, GM_ADDR y, uint32_t tiles, aclrtStream stream) {
  TopkTiling tiling;
  TopKTilingFunc(*platform_ascendc::PlatformAscendCManager::GetInstance(), kRow, kRows, kTop, sizeof(float), false,
                 TopKMode::TOPK_NORMAL, true, tiling);
  top_k<<<kBlocks, nullptr, stream>>>(x, y, tiles, tiling);
}

inline void plain_top_k(const float* __restrict x, const int32_t* /*indices*/, float* __restrict y, uint32_t tiles) {
  each_row(x, y, tiles, kTop, [](const float* in, float* out) {
    std::partial_sort_copy(in, in + kRow, out, out + kTop, std::greater<>());
  });
}

inline const bool kRowsAdded = add("rms_norm", {kTile, kTile, 128, LAUNCH(rms_norm, kBlocks), plain_rms_norm}) &&
                               add("softmax", {kTile, kTile, 96, LAUNCH(softmax, kBlocks), plain_softmax}) &&
                               add("cumsum", {kTile, kTile, 128, LAUNCH(running_sums, kBlocks), plain_running_sums}) &&
                               add("topk", {kTile, kRows* kTop, 64, launch_top_k, plain_top_k});

}  // namespace everyday
