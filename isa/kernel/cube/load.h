#pragma once

#include "isa/kernel/copy/lower.h"
#include "isa/kernel/cube/lower.h"
#include "isa/kernel/cube/params.h"
#include "isa/kernel/tensor.h"
#include "isa/model/insn/cube/load.h"

#define ASCEMU_NO_UNZIP ASCEMU_REFUSED("the unzip loads of dav-2002: the compression format is not published")

namespace ascemu::shim {

inline void load_fractals(const Ref& dst, const Ref& src, DType type, const AscendC::LoadData2DParams& params) {
  FractalLoad load{dst, src + int64_t{params.startIndex} * kFractalBytes, type};
  load.transpose = params.ifTranspose && src.space != Space::GM;
  if (kOnCube && load.transpose && bits_of(type) != 16) {
    fail(FindingKind::BadOperand, "use LoadDataWithTranspose", "ifTranspose needs a 16-bit type, not %s",
         spelling_of(type));
  }
  load.repeat = params.repeatTimes;
  load.src_stride = params.addrMode != 0 && dst.space == Space::L1 ? -params.srcStride : params.srcStride;
  load.dst_stride = params.dstGap + 1;
  issue_on_cube(load);
}

// `params` counts the source in squares, unless there is a gap to go between a square's fractals.
inline void load_squares(const Ref& dst, const Ref& src, DType type, const AscendC::LoadData2dTransposeParams& params,
                         const uint16_t* src_fractal_gap = nullptr) {
  if (kOnCube && kIs3510 && dst.space == Space::L0A) {
    fail(FindingKind::Unsupported, "use LoadData with LoadData2DParamsV2 and ifTranspose",
         "LoadDataWithTranspose cannot load L0A on dav-3510; it can on dav-2201 (910B)");
  }
  if (kOnCube && src_fractal_gap != nullptr && bits_of(type) == 32) {
    unsupported("LoadData2dTransposeParamsV2 with 32-bit types, whose layout is not published");
  }
  FractalLoad load{dst, src, type, true, params.repeatTimes};
  const int32_t unit = src_fractal_gap != nullptr ? 1 : load.fractals_per_repeat();
  load.src = src + int64_t{params.startIndex} * unit * kFractalBytes;
  load.src_stride = (params.addrMode != 0 ? -params.srcStride : params.srcStride) * unit;
  load.dst_stride = params.dstGap + 1;
  load.dst_square_stride = params.dstFracGap + 1;
  if (src_fractal_gap != nullptr) load.src_square_stride = *src_fractal_gap + 1;
  issue_on_cube(load);
}

// A rectangle of a matrix in Nz order becomes a matrix in Nz order, or its transpose does.
inline void load_rectangle(const Ref& dst, const Ref& src, DType type, const AscendC::LoadData2DParamsV2& params) {
  if (!kOnCube) return;
  const int64_t column_stride = params.srcStride < 0 ? -int64_t{params.srcStride} : params.srcStride;
  FractalLoad load{dst, src + (params.kStartPosition * column_stride + params.mStartPosition) * kFractalBytes, type};
  load.transpose = params.ifTranspose && src.space != Space::GM;
  const uint32_t wide = bits_of(type) == 32 ? load.fractals_per_repeat() : 1;
  const uint32_t tall = load.fractals_per_repeat() / wide;
  if (params.mStep > UINT8_MAX || params.kStep > UINT8_MAX || params.mStep % tall != 0 || params.kStep % wide != 0) {
    fail(FindingKind::BadOperand, "split the load, or round its size up",
         "mStep is %u and kStep is %u, but they must be multiples of %u and of %u, and at most 255", params.mStep,
         params.kStep, tall, wide);
  }
  load.repeat = params.mStep / tall;
  load.bands = params.kStep / wide;
  load.src_stride = static_cast<int32_t>(tall);
  load.src_band_stride = static_cast<int32_t>(int64_t{params.srcStride} * wide);
  load.dst_stride = load.transpose ? params.dstStride * wide : 1;
  load.dst_band_stride = load.transpose ? tall : params.dstStride;
  if (wide > 1) load.src_square_stride = params.srcStride;
  if (wide > 1) load.dst_square_stride = params.dstStride;
  issue(load);
}

inline void load_scales(const Ref& dst, const Ref& src, const AscendC::LoadData2DMxParams& params) {
  const int64_t first = int64_t{params.xStartPosition} * params.srcStride + params.yStartPosition;
  copy_bursts({dst, src + first * kBlockBytes, params.xStep, params.yStep * kBlockBytes,
               uint64_t{params.dstStride} * kBlockBytes, uint64_t{params.srcStride} * kBlockBytes});
}

inline void fill_matrix(const Ref& dst, uint32_t pattern, uint16_t repeat, uint16_t blocks, uint16_t gap) {
  // There each repeat is one fractal, whatever else is asked.
  if (kIs2002) blocks = dst.space == Space::L1 ? kFractalRows : 1, gap = 0;
  issue_on_cube(MatrixFill{dst, pattern, repeat, blocks, gap});
}

inline void load_sparse(const Ref& dst, const Ref& src, const Ref& index, uint16_t first, uint8_t repeat) {
  const int64_t skipped = int64_t{first} * kFractalBytes;
  issue_on_cube(SparseLoad{dst, src + skipped, index + skipped / kBytesPerIndexByte, repeat});
}

}  // namespace ascemu::shim

namespace AscendC {

template <class T>
inline void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData2DParams& params) {
  ascemu::shim::load_fractals(dst.ref(), src.ref(), ascemu::shim::kDType<T>, params);
}

template <class T>
inline void LoadData(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const LoadData2DParams& params) {
  ascemu::shim::load_fractals(dst.ref(), src.ref(), ascemu::shim::kDType<T>, params);
}

// Params is deduced, so that a braced list always means LoadData2DParams.
template <class T, class Source, class Params,
          std::enable_if_t<std::is_same_v<Params, LoadData2DParamsV2>, bool> = true>
ASCEMU_ONLY_3510 inline void LoadData(const LocalTensor<T>& dst, const Source& src, const Params& params) {
  ascemu::shim::load_rectangle(dst.ref(), src.ref(), ascemu::shim::kDType<T>, params);
}

template <class T, class U = T>
ASCEMU_ONLY_3510 inline void LoadData(const LocalTensor<U>& dst, const LocalTensor<T>& src,
                                      const LocalTensor<fp8_e8m0_t>& scales, const LoadData2DParamsV2& params,
                                      const LoadData2DMxParams& scale_params) {
  ascemu::shim::load_rectangle(dst.ref(), src.ref(), ascemu::shim::kDType<T>, params);
  ascemu::shim::load_scales(ascemu::scales_of(dst.ref()), scales.ref(), scale_params);
}

template <class T, class Params, std::enable_if_t<std::is_same_v<Params, LoadData2dTransposeParamsV2>, bool> = true>
ASCEMU_ONLY_3510 inline void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                                   const Params& params) {
  ascemu::shim::load_squares(dst.ref(), src.ref(), ascemu::shim::kDType<T>, params, &params.srcFracGap);
}

template <class T>
ASCEMU_NOT_2002 inline void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                                  const LoadData2dTransposeParams& params) {
  ascemu::shim::load_squares(dst.ref(), src.ref(), ascemu::shim::kDType<T>, params);
}

template <class T = int8_t, class U = uint8_t>
inline void LoadDataWithSparse(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& idx,
                               const LoadData2DParams& params) {
  static_assert(ascemu::shim::kDType<T> == ascemu::DType::I8 && ascemu::shim::kDType<U> == ascemu::DType::U8,
                "LoadDataWithSparse takes int8_t weights and a uint8_t index");
  ascemu::shim::load_sparse(dst.ref(), src.ref(), idx.ref(), params.startIndex, params.repeatTimes);
}

template <class T, class U = T>
inline void Fill(const LocalTensor<T>& dst, const InitConstValueParams<U>& params) {
  const uint32_t pattern = ascemu::shim::fill_pattern(ascemu::shim::kDType<U>, ascemu::shim::to_bits(params.initValue));
  ascemu::shim::fill_matrix(dst.ref(), pattern, params.repeatTimes, params.blockNum, params.dstGap);
}

template <class T, class U = T>
inline void InitConstValue(const LocalTensor<T>& dst, const InitConstValueParams<U>& params) {
  Fill<T, U>(dst, params);
}

template <class T>
ASCEMU_NO_UNZIP void LoadDataUnzip(const LocalTensor<T>& dst, const GlobalTensor<T>& src);
template <class T = int8_t>
ASCEMU_NO_UNZIP void LoadUnzipIndex(const GlobalTensor<T>& src, uint32_t entries);

}  // namespace AscendC

ASCEMU_NO_UNZIP void load_unzip_index_from_gm(...);
ASCEMU_NO_UNZIP void load_gm_to_cbuf_unzip(...);
ASCEMU_NO_UNZIP void load_gm_to_ca_unzip(...);
ASCEMU_NO_UNZIP void load_gm_to_cb_unzip(...);
#undef ASCEMU_NO_UNZIP
