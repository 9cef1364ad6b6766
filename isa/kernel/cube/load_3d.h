#pragma once

#include "isa/kernel/cube/lower.h"
#include "isa/kernel/cube/params.h"
#include "isa/kernel/tensor.h"
#include "isa/model/insn/cube/img2col.h"

namespace ascemu::shim {

// The registers of a 3D load, in the hardware's bit order.
struct FeatureMapRegister {
  uint16_t width;
  uint16_t height;
  uint8_t left;
  uint8_t right;
  uint8_t top;
  uint8_t bottom;
};

struct LoadRepeatRegister {
  uint16_t stride;
  uint8_t times;
  uint8_t along_k;
  // On dav-3510: fractals along k in dst.
  uint16_t dst_stride;
};

// The feature map and the padding value come from the registers, not from `params`.
template <class T>
inline void load_unfolded(const Ref& dst, const Ref& src, DType type, const AscendC::LoadData3DParamsV2<T>& params,
                          bool strided = false, uint64_t repeats = get_register(Register::LoadRepeat),
                          uint64_t padding = get_register(Register::LoadPadding)) {
  if (kOnCube && params.enSmallK) unsupported("enSmallK, which the chip no longer has");
  const auto map = from_bits<FeatureMapRegister>(
      get_register(params.fMatrixCtrl ? Register::RightFeatureMap : Register::FeatureMap));
  const auto taps = [](uint8_t low, bool high) { return static_cast<uint16_t>(low + (high ? 256 : 0)); };
  Img2Col load{dst, src, type, cube_of(kTarget).left_order};
  load.transpose = params.enTranspose || dst.space == Space::L0B;
  load.channels = params.channelSize;
  load.height = {map.height,     map.top,
                 map.bottom,     taps(params.filterH, params.filterSizeH),
                 params.strideH, params.dilationFilterH};
  load.width = {
      map.width, map.left, map.right, taps(params.filterW, params.filterSizeW), params.strideW, params.dilationFilterW};
  load.rows = {params.mStartPt, params.mExtension};
  load.columns = {params.kStartPt, params.kExtension};
  const auto repeat = from_bits<LoadRepeatRegister>(repeats);
  MatrixWindow& repeated = repeat.along_k != 0 ? load.columns : load.rows;
  repeated.repeat = repeat.times;
  repeated.repeat_stride = repeat.stride;
  if (strided) load.dst_depth_stride = repeat.dst_stride;
  if (kOnCube && strided && repeat.dst_stride == 0 && !load.empty() && load.depth_tiles() > 1) {
    fail(FindingKind::BadOperand, "call SetLoadDataRepeatWithStride first",
         "dstStride is 0, so the fractals along k overlap");
  }
  load.padding = fill_pattern(type, padding);
  load.boundary = static_cast<uint32_t>(get_register(Register::LoadBoundary));
  issue_on_cube(load);
}

// The first form of the 3D load. Each repeat gives one fractal: 16 places of the filter, under one of its taps.
template <class T>
inline void load_patches(const Ref& dst, const Ref& src, DType type, const AscendC::LoadData3DParamsV1<T>& params) {
  const auto map = from_bits<FeatureMapRegister>(get_register(Register::FeatureMap));
  const int top = params.leftTopH + map.top, left = params.leftTopW + map.left;
  if (top < 0 || left < 0 || params.strideH == 0 || params.strideW == 0 || params.jumpStride == 0) {
    fail(FindingKind::BadOperand, "start inside the padding, and make strideH, strideW and jumpStride at least 1",
         "the filter starts at row %d and column %d of the padded map, with strides of %u and %u and a jump of %u", top,
         left, params.strideH, params.strideW, params.jumpStride);
  }
  Img2Col load{dst, src, type, cube_of(kTarget).left_order, dst.space == Space::L0B};
  load.height = {map.height,
                 map.top,
                 map.bottom,
                 params.filterH,
                 params.strideH,
                 params.dilationFilterH,
                 static_cast<uint8_t>(top % params.strideH)};
  load.width = {map.width,
                map.left,
                map.right,
                params.filterW,
                params.strideW,
                params.dilationFilterW,
                static_cast<uint8_t>(left % params.strideW)};
  const uint32_t c0 = line_elements(type), plane = params.cSize != 0 ? c0 / 4 : c0;
  const uint32_t tap = (params.c1Index * params.filterH + params.fetchFilterH) * params.filterW + params.fetchFilterW;
  const bool along_rows = params.repeatMode != 0;
  load.channels = params.cSize != 0 ? plane : (params.c1Index + params.repeatTime + 1) * c0;
  load.rows = {static_cast<uint32_t>(top / params.strideH * load.width.positions() + left / params.strideW),
               static_cast<uint16_t>(kFractalRows * (along_rows ? params.repeatTime : 1))};
  load.columns = {tap * plane, static_cast<uint16_t>(c0 * (along_rows ? 1 : params.repeatTime))};
  load.dst_line_stride = load.dst_depth_stride = params.jumpStride;
  load.padding = fill_pattern(type, get_register(Register::LoadPadding));
  load.boundary = static_cast<uint32_t>(get_register(Register::LoadBoundary));
  issue(load);
}

}  // namespace ascemu::shim

namespace AscendC {

inline void SetFmatrix(uint16_t l1H, uint16_t l1W, const uint8_t padList[PAD_SIZE], const FmatrixMode& mode) {
  const ascemu::shim::FeatureMapRegister map{l1W, l1H, padList[0], padList[1], padList[2], padList[3]};
  const bool left = mode == FmatrixMode::FMATRIX_LEFT;
  ascemu::shim::set_register(left ? ascemu::Register::FeatureMap : ascemu::Register::RightFeatureMap,
                             ascemu::shim::to_bits(map));
}

template <class T>
inline void SetLoadDataPaddingValue(const T value) {
  ascemu::shim::set_register(ascemu::Register::LoadPadding, ascemu::shim::to_bits(value));
}

inline void SetLoadDataBoundary(uint32_t bytes) {
  if (ascemu::shim::kIs3510) {
    ascemu::shim::fail(ascemu::FindingKind::Unsupported, "split the load where it would wrap round",
                       "SetLoadDataBoundary exists only on dav-2201 (910B) and dav-2002 (310P3)");
  }
  ascemu::shim::set_register(ascemu::Register::LoadBoundary, bytes);
}

inline void SetLoadDataRepeat(const LoadDataRepeatParam& params) {
  const ascemu::shim::LoadRepeatRegister repeat{params.repeatStride, params.repeatTime, params.repeatMode, 0};
  ascemu::shim::set_register(ascemu::Register::LoadRepeat, ascemu::shim::to_bits(repeat));
}

ASCEMU_ONLY_3510 inline void SetLoadDataRepeatWithStride(const LoadDataRepeatParamWithStride& params) {
  const ascemu::shim::LoadRepeatRegister repeat{params.repeatStride, params.repeatTime, params.repeatMode,
                                                params.dstStride};
  ascemu::shim::set_register(ascemu::Register::LoadRepeat, ascemu::shim::to_bits(repeat));
}

// Production kernels call these two by the names they have inside the vendor's library.
inline void Load3DSetFMatrixCal(uint16_t l1H, uint16_t l1W, const uint8_t padList[PAD_SIZE]) {
  SetFmatrix(l1H, l1W, padList, FmatrixMode::FMATRIX_LEFT);
}

template <class T>
inline void Load3DSetPaddingCal(const T value) {
  SetLoadDataPaddingValue(value);
}

template <class T, const IsResetLoad3dConfig& config = IS_RESER_LOAD3D_DEFAULT_CONFIG, class U = T>
inline void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2<U>& params) {
  if (config.isSetFMatrix) SetFmatrix(params.l1H, params.l1W, params.padList, FmatrixMode::FMATRIX_LEFT);
  if (config.isSetPadding) SetLoadDataPaddingValue(params.padValue);
  ascemu::shim::load_unfolded(dst.ref(), src.ref(), ascemu::shim::kDType<T>, params);
}

// Params is deduced, so that a braced list always means the second form.
template <class T, const IsResetLoad3dConfig& config = IS_RESER_LOAD3D_DEFAULT_CONFIG, class Params,
          std::enable_if_t<std::is_same_v<Params, LoadData3DParamsV1<T>>, bool> = true>
ASCEMU_ONLY_2002 inline void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Params& params) {
  if (config.isSetFMatrix) SetFmatrix(params.l1H, params.l1W, params.padList, FmatrixMode::FMATRIX_LEFT);
  if (config.isSetPadding) SetLoadDataPaddingValue(params.padValue);
  ascemu::shim::load_patches(dst.ref(), src.ref(), ascemu::shim::kDType<T>, params);
}

template <class T, const IsResetLoad3dConfig& config = IS_RESER_LOAD3D_DEFAULT_CONFIG, class U = T>
ASCEMU_ONLY_3510 inline void LoadDataWithStride(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                                const LoadData3DParamsV2<U>& params) {
  if (config.isSetFMatrix) SetFmatrix(params.l1H, params.l1W, params.padList, FmatrixMode::FMATRIX_LEFT);
  if (config.isSetPadding) SetLoadDataPaddingValue(params.padValue);
  ascemu::shim::load_unfolded(dst.ref(), src.ref(), ascemu::shim::kDType<T>, params, true);
}

template <class T>
inline void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2Pro& params) {
  const auto extent = [&](int place) { return static_cast<uint16_t>(params.extConfig >> (16 * place)); };
  const auto filter = [&](int place) { return static_cast<uint8_t>(params.filterConfig >> (8 * place)); };
  constexpr uint8_t kUnused[PAD_SIZE] = {};
  ascemu::shim::load_unfolded<int>(dst.ref(), src.ref(), ascemu::shim::kDType<T>,
                                   {kUnused,
                                    0,
                                    0,
                                    params.channelSize,
                                    extent(0),
                                    extent(1),
                                    extent(2),
                                    extent(3),
                                    filter(0),
                                    filter(1),
                                    filter(2),
                                    filter(3),
                                    filter(4),
                                    filter(5),
                                    params.enTranspose,
                                    params.enSmallK,
                                    0,
                                    params.filterSizeW,
                                    params.filterSizeH,
                                    params.fMatrixCtrl});
}

}  // namespace AscendC
