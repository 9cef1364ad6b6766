#pragma once

#include <cstring>

#include "tests/bench/programs/everyday/suite.h"

// Small and scattered accesses to memory.

namespace everyday {

// Calls visit(unit) for this core's share, which is a whole number of cache lines.
template <class Visit>
__aicore__ void for_own_units(uint32_t units, const Visit& visit) {
  const uint64_t share = units / GetBlockNum();
  for (uint64_t unit = GetBlockIdx() * share; unit < (GetBlockIdx() + 1) * share; ++unit) visit(unit);
}

// Copies rows of `kFloats` through UB, one at a time. `places(unit)` gives the offsets of a row's source and target.
template <uint32_t kFloats, bool kAdds = false, class Places>
__aicore__ void move_rows(GM_ADDR x, GM_ADDR y, uint32_t rows, const Places& places) {
  TPipe pipe;
  TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> queue;
  pipe.InitBuffer(queue, 2, kFloats * sizeof(float));
  if (kAdds) SetAtomicAdd<float>();
  const DataCopyExtParams one_row(1, kFloats * sizeof(float), 0, 0, 0);
  for_own_units(rows, [&](uint64_t unit) {
    const auto [from, to] = places(unit);
    LocalTensor<float> row = queue.AllocTensor<float>();
    DataCopyPad(row, global(x)[from], one_row, DataCopyPadExtParams<float>());
    queue.EnQue(row);
    row = queue.DeQue<float>();
    DataCopyPad(global(y)[to], row, one_row);
    queue.FreeTensor(row);
  });
}

struct Offsets {
  uint64_t from;
  uint64_t to;
};

__aicore__ inline uint64_t index_at(GM_ADDR indices, uint64_t unit) { return global<int32_t>(indices).GetValue(unit); }

constexpr uint32_t kEmbedding = 128;
constexpr uint32_t kShortRow = 8;
constexpr uint32_t kBins = 128;

inline __global__ __vector__ void gather_rows(GM_ADDR x, GM_ADDR indices, GM_ADDR y, uint32_t rows) {
  move_rows<kEmbedding>(x, y, rows,
                        [&](uint64_t i) { return Offsets{index_at(indices, i) * kEmbedding, i * kEmbedding}; });
}

inline void plain_gather_rows(const float* __restrict x, const int32_t* indices, float* __restrict y, uint32_t rows) {
  for (size_t i = 0; i < rows; ++i) std::copy_n(x + size_t{kEmbedding} * indices[i], kEmbedding, y + i * kEmbedding);
}

inline __global__ __vector__ void scatter_rows(GM_ADDR x, GM_ADDR indices, GM_ADDR y, uint32_t rows) {
  move_rows<kShortRow>(x, y, rows,
                       [&](uint64_t i) { return Offsets{i * kShortRow, index_at(indices, i) * kShortRow}; });
}

inline void plain_scatter_rows(const float* __restrict x, const int32_t* indices, float* __restrict y, uint32_t rows) {
  for (size_t i = 0; i < rows; ++i) std::copy_n(x + i * kShortRow, kShortRow, y + size_t{kShortRow} * indices[i]);
}

inline __global__ __vector__ void add_into_rows(GM_ADDR x, GM_ADDR indices, GM_ADDR y, uint32_t rows) {
  move_rows<kShortRow, true>(
      x, y, rows, [&](uint64_t i) { return Offsets{i * kShortRow, index_at(indices, i) % kBins * kShortRow}; });
  SetAtomicNone();
}

inline void plain_add_into_rows(const float* __restrict x, const int32_t* indices, float* __restrict y, uint32_t rows) {
  for (size_t i = 0; i < size_t{rows} * kShortRow; ++i)
    y[indices[i / kShortRow] % kBins * kShortRow + i % kShortRow] += x[i];
}

// Three floats of every seven.
inline __global__ __vector__ void slice_rows(GM_ADDR x, GM_ADDR /*indices*/, GM_ADDR y, uint32_t rows) {
  move_rows<3>(x, y, rows, [](uint64_t i) { return Offsets{i * 7, i * 3}; });
}

inline void plain_slice_rows(const float* __restrict x, const int32_t* /*indices*/, float* __restrict y,
                             uint32_t rows) {
  for (size_t i = 0; i < rows; ++i) std::copy_n(x + i * 7, 3, y + i * 3);
}

__aicore__ inline void flush(GM_ADDR y) { DataCacheCleanAndInvalid<float, CacheLine::ENTIRE_DATA_CACHE>(global(y)); }

inline __global__ __vector__ void scalar_gather(GM_ADDR x, GM_ADDR indices, GM_ADDR y, uint32_t count) {
  for_own_units(count, [&](uint64_t i) { global(y).SetValue(i, global(x).GetValue(index_at(indices, i))); });
  flush(y);
}

inline void plain_scalar_gather(const float* __restrict x, const int32_t* indices, float* __restrict y,
                                uint32_t count) {
  for (size_t i = 0; i < count; ++i) y[i] = x[indices[i]];
}

inline __global__ __vector__ void scalar_walk(GM_ADDR x, GM_ADDR /*indices*/, GM_ADDR y, uint32_t count) {
  for_own_units(count, [&](uint64_t i) { global(y).SetValue(i, 3 * global(x).GetValue(i)); });
  flush(y);
}

inline void plain_scalar_walk(const float* __restrict x, const int32_t* /*indices*/, float* __restrict y,
                              uint32_t count) {
  for (size_t i = 0; i < count; ++i) y[i] = 3 * x[i];
}

inline __global__ __vector__ void gm_histogram(GM_ADDR /*x*/, GM_ADDR indices, GM_ADDR y, uint32_t count) {
  for_own_units(count, [&](uint64_t i) {
    const uint64_t bin = index_at(indices, i) % kBins;
    global(y).SetValue(bin, global(y).GetValue(bin) + 1);
  });
  flush(y);
}

inline void plain_gm_histogram(const float* __restrict /*x*/, const int32_t* indices, float* __restrict y,
                               uint32_t count) {
  for (size_t i = 0; i < count; ++i) ++y[indices[i] % kBins];
}

constexpr uint32_t kSamples = 2048;

// Of each tile's values, which are whole numbers from -8 to 7.
inline __global__ __vector__ void ub_histogram(GM_ADDR x, GM_ADDR /*indices*/, GM_ADDR y, uint32_t tiles) {
  for_each_tile<kSamples, 16, 8>(x, y, tiles, [](Tile out, Tile in, Tile /*scratch*/) {
    Duplicate(out, 0.0F, 16);
    for (uint32_t i = 0; i < kSamples; ++i) {
      const auto bin = static_cast<uint32_t>(in.GetValue(i) + 8);
      out.SetValue(bin, out.GetValue(bin) + 1);
    }
  });
}

inline void plain_ub_histogram(const float* __restrict x, const int32_t* /*indices*/, float* __restrict y,
                               uint32_t tiles) {
  std::fill_n(y, tiles * 16, 0.0F);
  for (size_t i = 0; i < size_t{tiles} * kSamples; ++i) ++y[i / kSamples * 16 + static_cast<uint32_t>(x[i] + 8)];
}

inline const bool kMovesAdded =
    add("gather_rows", {kEmbedding, kEmbedding, 8192, LAUNCH(gather_rows, kBlocks), plain_gather_rows}) &&
    add("scatter_rows", {kShortRow, kShortRow, 8192, LAUNCH(scatter_rows, kBlocks), plain_scatter_rows}) &&
    add("index_add", {kShortRow, kShortRow, 4096, LAUNCH(add_into_rows, kBlocks), plain_add_into_rows}) &&
    add("slice_rows", {7, 3, 8192, LAUNCH(slice_rows, kBlocks), plain_slice_rows}) &&
    add("scalar_walk", {1, 1, 16384, LAUNCH(scalar_walk, kBlocks), plain_scalar_walk}) &&
    add("scalar_gather", {1, 1, 16384, LAUNCH(scalar_gather, kBlocks), plain_scalar_gather}) &&
    add("gm_histogram", {1, 1, 2048, LAUNCH(gm_histogram, 1), plain_gm_histogram}) &&
    add("ub_histogram", {kSamples, 16, 32, LAUNCH(ub_histogram, kBlocks), plain_ub_histogram});

}  // namespace everyday
