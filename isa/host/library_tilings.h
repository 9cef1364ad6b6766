#pragma once

#include "isa/host/library_sizes.h"
#include "isa/host/tiling_data.h"

// The tiling functions of the high-level API. Each takes the struct in either of its forms, and fills in the fields
// that describe the shape.

#define ASCEMU_HOST_WORD(name) TILING_DATA_FIELD_DEF(uint32_t, name)
#define ASCEMU_HOST_TILING(Name, FIELDS) \
  BEGIN_TILING_DATA_DEF(Name)            \
  using AscemuPlain = ::Name;            \
  FIELDS(ASCEMU_HOST_WORD, TILING_DATA_FIELD_DEF) END_TILING_DATA_DEF
namespace optiling {
ASCEMU_LIBRARY_TILINGS(ASCEMU_HOST_TILING)
}
#undef ASCEMU_HOST_WORD
#undef ASCEMU_HOST_TILING

namespace ascemu::host {

// The two forms of a tiling hold the same bytes. Always true, for the functions that say so.
template <class To, class From>
bool copy_tiling(To& to, const From& from) {
  if constexpr (std::is_base_of_v<optiling::TilingDef, To>) {
    static_assert(sizeof(typename To::AscemuPlain) == sizeof(From), "this is the tiling of another function");
    to.ascemu_load(&from);
  } else if constexpr (std::is_base_of_v<optiling::TilingDef, From>) {
    from.SaveToBuffer(&to, sizeof to);
  } else {
    static_assert(sizeof(To) == sizeof(From), "this is the tiling of another function");
    std::memcpy(static_cast<void*>(&to), &from, sizeof to);
  }
  return true;
}

inline uint32_t dim_of(const ge::Shape& shape, size_t axis) { return static_cast<uint32_t>(shape.GetDim(axis)); }

template <class Tiling>
void fill_softmax(Tiling& tiling, const ge::Shape& shape, uint32_t statistic_bytes, uint32_t tmp_bytes) {
  const Rows size = rows_of(shape);
  copy_tiling(tiling, library::softmax_tiling<::SoftMaxTiling>(size.rows, size.columns, statistic_bytes, tmp_bytes));
}

// `shape` is [B, S, H], and perhaps then the length of a row without its padding.
template <class Plain, class Tiling>
bool fill_bsh(Tiling& tiling, const ge::Shape& shape, uint32_t counted = 0) {
  Plain plain;
  plain.bLength = dim_of(shape, 0);
  plain.sLength = dim_of(shape, 1);
  plain.hLength = dim_of(shape, 2);
  plain.originalHLength = counted != 0 ? counted : dim_of(shape, shape.GetDimNum() > 3 ? 3 : 2);
  return copy_tiling(tiling, plain) && plain.originalHLength != 0 && plain.originalHLength <= plain.hLength;
}

}  // namespace ascemu::host

namespace AscendC {

template <class Tiling>
void SoftMaxTilingFunc(const TensorShape& shape, uint32_t bytes, uint32_t tmp_bytes, Tiling& tiling) {
  ascemu::host::fill_softmax(tiling, shape, bytes, tmp_bytes);
}
template <class Tiling>
void LogSoftMaxTilingFunc(const TensorShape& shape, uint32_t bytes, uint32_t tmp_bytes, Tiling& tiling) {
  ascemu::host::fill_softmax(tiling, shape, bytes, tmp_bytes);
}
template <class Tiling>
void SoftMaxFlashTilingFunc(const TensorShape& shape, uint32_t bytes, uint32_t tmp_bytes, Tiling& tiling,
                            bool = false) {
  ascemu::host::fill_softmax(tiling, shape, bytes, tmp_bytes);
}
template <class Tiling>
void SoftMaxGradTilingFunc(const TensorShape& shape, uint32_t bytes, uint32_t tmp_bytes, Tiling& tiling, bool = false) {
  ascemu::host::fill_softmax(tiling, shape, bytes, tmp_bytes);
}
template <class Tiling>
void SoftMaxFlashV2TilingFunc(const TensorShape& shape, uint32_t, uint32_t bytes, uint32_t tmp_bytes, Tiling& tiling,
                              bool, bool = false, bool = false) {
  ascemu::host::fill_softmax(tiling, shape, bytes, tmp_bytes);
}
template <class Tiling>
void SoftMaxFlashV3TilingFunc(const TensorShape& shape, uint32_t, uint32_t bytes, uint32_t tmp_bytes, Tiling& tiling,
                              bool, bool = false) {
  ascemu::host::fill_softmax(tiling, shape, bytes, tmp_bytes);
}
template <class Tiling>
bool IsBasicBlockInSoftMax(const Tiling& tiling, uint32_t bytes = 2) {
  ::SoftMaxTiling plain;
  ascemu::host::copy_tiling(plain, tiling);
  return plain.splitM % 8 == 0 && plain.tailM == 0 && plain.splitK % 64 == 0 && plain.splitK < 2048 &&
         plain.splitK * bytes >= ascemu::kRepeatBytes;
}

template <class Tiling>
void GetLayerNormNDTilingInfo(const TensorShape& shape, uint32_t, uint32_t, bool, Tiling& tiling) {
  ascemu::host::fill_bsh<::LayerNormTiling>(tiling, shape);
}
template <class Tiling>
void GetLayerNormNDTillingInfo(const TensorShape& shape, uint32_t, uint32_t, bool, Tiling& tiling) {
  ascemu::host::fill_bsh<::LayerNormTiling>(tiling, shape);
}
template <class Tiling>
void GetLayerNormNDTilingInfo(const TensorShape& shape, uint32_t, uint32_t, bool, bool, Tiling& tiling) {
  const ascemu::host::Rows size = ascemu::host::rows_of(shape);
  ascemu::host::copy_tiling(tiling, ::LayerNormSeparateTiling{size.rows, size.columns});
}
template <class Tiling>
void GetLayerNormGradNDTilingInfo(const TensorShape& shape, uint32_t, uint32_t, bool, Tiling& tiling) {
  ascemu::host::fill_bsh<::LayerNormGradTiling>(tiling, shape);
}
template <class Tiling>
void GetLayerNormGradBetaNDTilingInfo(const TensorShape& shape, uint32_t, uint32_t, bool, Tiling& tiling) {
  ascemu::host::fill_bsh<::LayerNormGradBetaTiling>(tiling, shape);
}
template <class Tiling>
bool GetRmsNormTilingInfo(const TensorShape& shape, const TensorShape& origin, uint32_t, uint32_t, Tiling& tiling,
                          bool = false) {
  return ascemu::host::fill_bsh<::RmsNormTiling>(tiling, shape, ascemu::host::dim_of(origin, 2));
}
template <class Tiling>
bool GetDeepNormTilingInfo(const TensorShape& shape, const TensorShape& origin, uint32_t, uint32_t, bool, bool,
                           Tiling& tiling) {
  return ascemu::host::fill_bsh<::DeepNormTiling>(tiling, shape, ascemu::host::dim_of(origin, 2));
}
template <class Tiling>
bool GetBatchNormNDTilingInfo(const TensorShape& shape, const TensorShape& origin, uint32_t, uint32_t, bool,
                              Tiling& tiling, bool = false) {
  using namespace ascemu::host;
  return copy_tiling(tiling, ::BatchNormTiling{dim_of(origin, 0), dim_of(shape, 1) * dim_of(shape, 2)});
}
template <class Tiling>
void GetGroupNormNDTilingInfo(const TensorShape& shape, uint32_t, uint32_t bytes, bool, uint32_t groups,
                              Tiling& tiling) {
  using namespace ascemu::host;
  const uint32_t channels = dim_of(shape, 1), plane = dim_of(shape, 2) * dim_of(shape, 3);
  const uint32_t in_group = groups == 0 ? 0 : channels / groups, padded = ascemu::round_up(plane, bytes == 2 ? 16 : 8);
  copy_tiling(tiling, ::GroupNormTiling{dim_of(shape, 0), channels, plane, groups, in_group, padded, in_group * padded,
                                        dim_of(shape, 0) * channels * padded, dim_of(shape, 0) * groups});
}

template <class Tiling>
void PadTilingFunc(const TensorShape& shape, const TensorShape& origin, uint32_t, uint32_t, Tiling& tiling) {
  using namespace ascemu::host;
  copy_tiling(tiling, ::PadTiling{dim_of(shape, 0), dim_of(shape, 1), dim_of(origin, 1)});
}
template <class Tiling>
void UnPadTilingFunc(const TensorShape& shape, uint32_t, uint32_t, Tiling& tiling) {
  using namespace ascemu::host;
  copy_tiling(tiling, ::UnPadTiling{dim_of(shape, 0), dim_of(shape, 1)});
}

template <class Tiling>
void GetTransposeTilingInfo(const TensorShape& shape, uint32_t, uint32_t, uint32_t, Tiling& tiling) {
  using namespace ascemu::host;
  ::ConfusionTransposeTiling plain{dim_of(shape, 0), dim_of(shape, 1), dim_of(shape, 2), dim_of(shape, 3)};
  if (shape.GetDimNum() == 2) plain = {1, plain.param0, plain.param1};
  plain.param17 = ascemu::library::kHeadsTilingMark;
  copy_tiling(tiling, plain);
}
template <class Tiling>
void GetConfusionTransposeTilingInfo(const TensorShape& shape, uint32_t room, uint32_t bytes, uint32_t scene,
                                     Tiling& tiling) {
  GetTransposeTilingInfo(shape, room, bytes, scene, tiling);
}
template <class Tiling>
void GetConfusionTransposeOnlyTilingInfo(const TensorShape& shape, uint32_t room, uint32_t bytes, Tiling& tiling) {
  GetTransposeTilingInfo(shape, room, bytes, 7, tiling);
}

template <class Tiling>
bool TopKTilingFunc(const ascemu::host::Platform&, int32_t inner, int32_t outter, int32_t k, uint32_t, bool,
                    TopKMode mode, bool, Tiling& tiling) {
  ::TopkTiling plain;
  plain.allDataSize = inner * outter;
  plain.tmpLocalSize = ascemu::host::flat_tmp(mode == TopKMode::TOPK_NSMALL ? plain.allDataSize : inner, 16).most / 4;
  plain.kAlignFourBytes = ascemu::round_up(k, 8);
  plain.kAlignTwoBytes = ascemu::round_up(k, 16);
  return ascemu::host::copy_tiling(tiling, plain) && k >= 1 && k <= inner;
}

}  // namespace AscendC
