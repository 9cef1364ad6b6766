#pragma once

#include "isa/library/api/lower.h"
#include "isa/library/softmax.h"

namespace AscendC {

enum class SoftmaxMode { SOFTMAX_NORMAL, SOFTMAX_OUTPUT_WITHOUT_BRC };

struct SoftmaxConfig {
  constexpr SoftmaxConfig(bool checks, uint32_t rows = 0, uint32_t columns = 0,
                          SoftmaxMode output = SoftmaxMode::SOFTMAX_NORMAL)
      : isCheckTiling(checks), oriSrcM(rows), oriSrcK(columns), mode(output) {}

  bool isCheckTiling;
  uint32_t oriSrcM;
  uint32_t oriSrcK;
  SoftmaxMode mode;
};
inline constexpr SoftmaxConfig SOFTMAX_DEFAULT_CFG{true};

struct SoftMaxShapeInfo {
  uint32_t srcM = 0;
  uint32_t srcK = 0;
  uint32_t oriSrcM = 0;
  uint32_t oriSrcK = 0;
};

struct SoftMaxParams {
  uint32_t srcM = 0;
  uint32_t srcK = 0;
  uint32_t oriSrcM = 0;
  uint32_t oriSrcK = 0;
  uint32_t loopCnt = 1;
  uint32_t splitMeanCnt = 8;
  float alpha = 0.9375F;
};

}  // namespace AscendC

namespace ascemu::library {

// From the call's own argument, or else from the ShapeInfo of its source, or else from the tiling.
template <class T, class Tiling>
SoftmaxShape softmax_shape(const AscendC::LocalTensor<T>& src, const Tiling& tiling,
                           const AscendC::SoftMaxShapeInfo& info, bool is_nz, bool compact = false) {
  if (info.srcM != 0 && info.srcK != 0) {
    return {info.srcM, info.srcK, info.oriSrcK != 0 ? info.oriSrcK : info.srcK, is_nz, compact};
  }
  const AscendC::ShapeInfo shape = src.GetShapeInfo();
  if (shape.shapeDim == 0) return {tiling.srcM, tiling.srcK, tiling.srcK, is_nz, compact};
  const uint32_t rank = shape.shapeDim;
  const int64_t columns = int64_t{shape.shape[rank - 1]} * (is_nz && rank >= 4 ? shape.shape[rank - 4] : 1);
  const int64_t counted = shape.originalShapeDim == 0 ? columns : shape.originalShape[shape.originalShapeDim - 1];
  return {columns == 0 ? 0 : static_cast<int64_t>(GetShapeSize(shape)) / columns, columns, counted, is_nz, compact};
}

constexpr bool is_compact(const AscendC::SoftmaxConfig& config) {
  return config.mode == AscendC::SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC;
}

}  // namespace ascemu::library

// T is only a name here: the tensors decide the types, since halves may come with statistics of either type.
// clang-format off
#define ASCEMU_SOFTMAX_OPTIONS \
  bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false, \
  const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG
#define ASCEMU_SOFTMAX_SHAPE const SoftMaxTiling& tiling, const SoftMaxShapeInfo& info = {}

namespace AscendC {

ASCEMU_OPTIONAL_TMP((template <class T = void, ASCEMU_SOFTMAX_OPTIONS, class D, class S> void SoftMax),
  (const LocalTensor<D>& dst, const LocalTensor<S>& sum, const LocalTensor<S>& max, const LocalTensor<D>& src),
  (ASCEMU_SOFTMAX_SHAPE),
  softmax({SoftmaxKind::SoftMax, tmp, softmax_shape(src, tiling, info, isDataFormatNZ), operand(dst), operand(src),
           operand(sum), operand(max)}))

ASCEMU_OPTIONAL_TMP((template <class T, bool isReuseSource = false, bool isBasicBlock = false,
                               const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG> void SoftMax),
  (const LocalTensor<T>& dst, const LocalTensor<T>& src), (ASCEMU_SOFTMAX_SHAPE),
  softmax({SoftmaxKind::SoftMax, tmp, softmax_shape(src, tiling, info, false), operand(dst), operand(src)}))

ASCEMU_OPTIONAL_TMP((template <class T = void, ASCEMU_SOFTMAX_OPTIONS, class D, class S> void SimpleSoftMax),
  (const LocalTensor<D>& dst, const LocalTensor<S>& inSum, const LocalTensor<S>& inMax, const LocalTensor<D>& src),
  (ASCEMU_SOFTMAX_SHAPE),
  softmax({SoftmaxKind::SimpleSoftMax, tmp, softmax_shape(src, tiling, info, isDataFormatNZ), operand(dst), operand(src),
           {}, {}, {}, operand(inSum), operand(inMax)}))

ASCEMU_OPTIONAL_TMP((template <class T, bool isReuseSource = false, bool isDataFormatNZ = false> void LogSoftMax),
  (const LocalTensor<T>& dst, const LocalTensor<T>& sum, const LocalTensor<T>& max, const LocalTensor<T>& src),
  (const LogSoftMaxTiling& tiling, const SoftMaxShapeInfo& info = {}),
  softmax({SoftmaxKind::LogSoftMax, tmp, softmax_shape(src, tiling, info, isDataFormatNZ), operand(dst), operand(src),
           operand(sum), operand(max)}))

ASCEMU_OPTIONAL_TMP((template <class T = void, bool isReuseSource = false, bool isBasicBlock = false, class D, class S>
                     void SoftmaxFlash),
  (const LocalTensor<D>& dst, const LocalTensor<S>& sum, const LocalTensor<S>& max, const LocalTensor<D>& src,
   const LocalTensor<D>& expMax, const LocalTensor<S>& inSum, const LocalTensor<S>& inMax),
  (const SoftMaxTiling& tiling, bool isUpdate = false, const SoftMaxShapeInfo& info = {}),
  softmax({SoftmaxKind::SoftmaxFlash, tmp, softmax_shape(src, tiling, info, false), operand(dst), operand(src),
           operand(sum), operand(max), operand(expMax), operand(inSum), operand_if(isUpdate, inMax)}))

ASCEMU_OPTIONAL_TMP((template <class T = void, bool isUpdate = false, ASCEMU_SOFTMAX_OPTIONS, class D, class S>
                     void SoftmaxFlashV2),
  (const LocalTensor<D>& dst, const LocalTensor<S>& sum, const LocalTensor<S>& max, const LocalTensor<D>& src,
   const LocalTensor<D>& expMax, const LocalTensor<S>& inSum, const LocalTensor<S>& inMax),
  (ASCEMU_SOFTMAX_SHAPE),
  softmax({SoftmaxKind::SoftmaxFlashV2, tmp, softmax_shape(src, tiling, info, isDataFormatNZ, is_compact(config)),
           operand(dst), operand(src), operand(sum), operand(max), operand(expMax), operand(inSum),
           operand_if(isUpdate, inMax)}))

ASCEMU_OPTIONAL_TMP((template <class T, bool isUpdate = false, ASCEMU_SOFTMAX_OPTIONS> void SoftmaxFlashV2),
  (const LocalTensor<T>& dst, const LocalTensor<T>& ownMax, const LocalTensor<T>& sum, const LocalTensor<T>& max,
   const LocalTensor<T>& src, const LocalTensor<T>& expMax, const LocalTensor<T>& inSum, const LocalTensor<T>& inMax),
  (ASCEMU_SOFTMAX_SHAPE),
  static_assert(is_compact(config), "with outReduceMax, config.mode must be SOFTMAX_OUTPUT_WITHOUT_BRC");
  softmax({SoftmaxKind::SoftmaxFlashV2, tmp, softmax_shape(src, tiling, info, false, true), operand(dst), operand(src),
           operand(sum), operand(max), operand(expMax), operand(inSum), operand_if(isUpdate, inMax), operand(ownMax)}))

ASCEMU_OPTIONAL_TMP((template <class T, class U, bool isUpdate = false, ASCEMU_SOFTMAX_OPTIONS>
                     ASCEMU_NOT_2002 void SoftmaxFlashV3),
  (const LocalTensor<T>& dst, const LocalTensor<U>& mean, const LocalTensor<U>& sum, const LocalTensor<U>& max,
   const LocalTensor<T>& src, const LocalTensor<T>& expMax, const LocalTensor<U>& inMean, const LocalTensor<U>& inSum,
   const LocalTensor<U>& inMax),
  (const SoftMaxTiling& tiling, const SoftMaxParams& params),
  softmax({SoftmaxKind::SoftmaxFlashV3, tmp, softmax_shape(src, tiling, {params.srcM, params.srcK}, false), operand(dst),
           operand(src), operand(sum), operand(max), operand(expMax), operand(inSum), operand_if(isUpdate, inMax), {},
           operand(mean), operand_if(isUpdate, inMean), params.loopCnt, params.alpha}))

ASCEMU_OPTIONAL_TMP((template <class T, bool isReuseSource = false, bool isDataFormatNZ = false> void SoftmaxGrad),
  (const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src),
  (const SoftMaxTiling& tiling, bool isFront = false, const SoftMaxShapeInfo& info = {}),
  softmax_grad(tmp, softmax_shape(src, tiling, info, isDataFormatNZ), operand(dst), operand(grad), operand(src), isFront))

ASCEMU_OPTIONAL_TMP((template <class T, bool isBasicBlock = false, bool isDataFormatNZ = false> void SoftmaxGradFront),
  (const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src), (ASCEMU_SOFTMAX_SHAPE),
  softmax_grad(tmp, softmax_shape(src, tiling, info, isDataFormatNZ), operand(dst), operand(grad), operand(src), true))
// clang-format on

template <class T1, class T2, bool isDataFormatNZ = false, uint8_t stepSizeMode = 0>
bool AdjustSoftMaxRes(const LocalTensor<T1>& result, const LocalTensor<T2>& max, uint32_t from,
                      ascemu::shim::ScalarOf<T1> to, const SoftMaxShapeInfo& info) {
  using namespace ascemu::library;
  return !ascemu::shim::kNoVector &&
         adjust_softmax({info.srcM, info.srcK, info.srcK, isDataFormatNZ, stepSizeMode != 0}, operand(result),
                        operand(max), from, operand(to));
}

constexpr SoftMaxTiling SoftMaxFlashV2TilingFunc(const SoftMaxShapeInfo& info, uint32_t /*dataTypeSize1*/,
                                                 uint32_t dataTypeSize2, uint32_t localWorkSpaceSize,
                                                 bool /*isUpdate*/ = false, bool /*isBasicBlock*/ = false,
                                                 bool /*isDataFormatNZ*/ = false, bool /*isFlashOutputBrc*/ = false) {
  return ascemu::library::softmax_tiling<SoftMaxTiling>(info.srcM, info.srcK, dataTypeSize2, localWorkSpaceSize);
}

constexpr SoftMaxTiling SoftMaxFlashV2TilingFuncImpl(uint32_t srcM, uint32_t srcK, uint32_t dataTypeSize1,
                                                     uint32_t dataTypeSize2, uint32_t localWorkSpaceSize,
                                                     bool /*isUpdate*/ = false, bool /*isBasicBlock*/ = false,
                                                     bool /*isDataFormatNZ*/ = false,
                                                     bool /*isFlashOutputBrc*/ = false) {
  return SoftMaxFlashV2TilingFunc({srcM, srcK}, dataTypeSize1, dataTypeSize2, localWorkSpaceSize);
}

}  // namespace AscendC

#undef ASCEMU_SOFTMAX_OPTIONS
#undef ASCEMU_SOFTMAX_SHAPE
