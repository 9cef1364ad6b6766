#pragma once

#include <algorithm>

#include "tests/bench/programs/everyday/suite.h"

// Vector functions, each called once for every row of a tile, so that their addresses keep changing.

namespace everyday {

constexpr uint32_t kLanes = 64;
constexpr uint32_t kVectors = 16;
constexpr uint32_t kLongRow = kVectors * kLanes;
constexpr uint32_t kLongTile = 6 * kLongRow;

enum class Body : uint8_t { LeakyRelu, ThroughHalf, Reverse };

constexpr Reg::CastTrait kWiden{Reg::RegLayout::ZERO, Reg::SatMode::UNKNOWN, Reg::MaskMergeMode::ZEROING,
                                RoundMode::UNKNOWN};
constexpr Reg::CastTrait kNarrow{Reg::RegLayout::ZERO, Reg::SatMode::NO_SAT, Reg::MaskMergeMode::ZEROING,
                                 RoundMode::CAST_RINT};

template <Body kBody>
__simd_vf__ void one_row(__ubuf__ float* out, __ubuf__ float* in) {
  Reg::MaskReg all = Reg::CreateMask<float>(), positive;
  Reg::RegTensor<float> x, y;
  Reg::RegTensor<half> narrow;
  Reg::RegTensor<int32_t> descending, places;
  Reg::Arange(descending, 0);
  Reg::Muls(descending, descending, -1, all);
  for (uint16_t i = 0; i < kVectors; ++i) {
    if constexpr (kBody == Body::Reverse) {
      Reg::Adds(places, descending, static_cast<int32_t>(kLongRow - 1 - i * kLanes), all);
      Reg::Gather(y, in, reinterpret_cast<Reg::RegTensor<uint32_t>&>(places), all);
    } else if constexpr (kBody == Body::LeakyRelu) {
      Reg::LoadAlign(x, in + i * kLanes);
      Reg::Compares<float, CMPMODE::GE>(positive, x, 0.0F, all);
      Reg::Muls(y, x, 0.125F, all);
      Reg::Select(y, x, y, positive);
    } else {
      Reg::LoadAlign(x, in + i * kLanes);
      Reg::Cast<half, float, kNarrow>(narrow, x, all);
      Reg::Cast<float, half, kWiden>(y, narrow, all);
    }
    Reg::StoreAlign(out + i * kLanes, y, all);
  }
}

template <Body kBody>
__global__ __vector__ void on_registers(GM_ADDR x, GM_ADDR /*indices*/, GM_ADDR y, uint32_t tiles) {
  for_each_tile<kLongTile, kLongTile, 8>(x, y, tiles, [](Tile out, Tile in, Tile /*scratch*/) {
    for (uint32_t at = 0; at < kLongTile; at += kLongRow) {
      asc_vf_call<one_row<kBody>>(reinterpret_cast<__ubuf__ float*>(out[at].GetPhyAddr()),
                                  reinterpret_cast<__ubuf__ float*>(in[at].GetPhyAddr()));
    }
  });
}

template <Body kBody>
void plain_rows(const float* __restrict x, const int32_t* /*indices*/, float* __restrict y, uint32_t tiles) {
  for (size_t row = 0; row < size_t{tiles} * kLongTile; row += kLongRow) {
    for (size_t i = row; i < row + kLongRow; ++i) {
      if constexpr (kBody == Body::LeakyRelu) y[i] = x[i] >= 0 ? x[i] : x[i] * 0.125F;
      if constexpr (kBody == Body::ThroughHalf) y[i] = static_cast<_Float16>(x[i]);
      if constexpr (kBody == Body::Reverse) y[i] = x[2 * row + kLongRow - 1 - i];
    }
  }
}

template <Body kBody>
bool add_function(const std::string& name) {
  return add(name, {kLongTile, kLongTile, 128, LAUNCH(on_registers<kBody>, kBlocks), plain_rows<kBody>});
}

inline const bool kFunctionsAdded = add_function<Body::LeakyRelu>("register_compare") &&
                                    add_function<Body::ThroughHalf>("register_cast") &&
                                    add_function<Body::Reverse>("register_gather");

}  // namespace everyday
