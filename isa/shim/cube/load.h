#pragma once

#include "isa/insn/cube/load.h"
#include "isa/shim/cube/lower.h"
#include "isa/shim/cube/params.h"
#include "isa/shim/tensor.h"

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

inline void load_squares(const Ref& dst, const Ref& src, DType type, const AscendC::LoadData2dTransposeParams& params) {
  FractalLoad load{dst, src, type, true, params.repeatTimes};
  load.src = src + int64_t{params.startIndex} * load.fractals_per_repeat() * kFractalBytes;
  load.src_stride = params.addrMode != 0 ? -params.srcStride : params.srcStride;
  load.dst_stride = params.dstGap + 1;
  load.dst_square_stride = params.dstFracGap + 1;
  issue_on_cube(load);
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
inline void LoadData(const LocalTensor<T>& /*dst*/, const Source& /*src*/, const Params& /*params*/) {
  static_assert(ascemu::shim::kHostOnly<T>, "this chip has no LoadData with LoadData2DParamsV2; use LoadData2DParams");
}

template <class T>
inline void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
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
  ascemu::shim::issue_on_cube(
      ascemu::MatrixFill{dst.ref(), pattern, params.repeatTimes, params.blockNum, params.dstGap});
}

template <class T, class U = T>
inline void InitConstValue(const LocalTensor<T>& dst, const InitConstValueParams<U>& params) {
  Fill<T, U>(dst, params);
}

template <class T>
inline void LoadDataUnzip(const LocalTensor<T>& /*dst*/, const GlobalTensor<T>& /*src*/) {
  static_assert(ascemu::shim::kHostOnly<T>, "this chip has no LoadDataUnzip");
}

template <class T = int8_t>
inline void LoadUnzipIndex(const GlobalTensor<T>& /*src*/, uint32_t /*entries*/) {
  static_assert(ascemu::shim::kHostOnly<T>, "this chip has no LoadUnzipIndex");
}

template <class T, class Params>
inline void LoadImageToLocal(const LocalTensor<T>& /*dst*/, const Params& /*params*/) {
  static_assert(ascemu::shim::kHostOnly<T>, "ascemu does not model LoadImageToLocal");
}

}  // namespace AscendC
