#pragma once

#include <cstdint>

// The fields of each tiling, in the order in which host code serialises them. U is an uint32_t and T any other type.
// clang-format off
#define ASCEMU_SOFTMAX_TILING(U, T) \
  U(srcM) U(srcK) U(srcSize) U(outMaxM) U(outMaxK) U(outMaxSize) U(splitM) U(splitK) U(splitSize) U(reduceM) \
  U(reduceK) U(reduceSize) U(rangeM) U(tailM) U(tailSplitSize) U(tailReduceSize)
#define ASCEMU_BATCH_NORM_TILING(U, T) \
  U(originalBLength) U(meanVarSize) U(meanTmpTensorPos) U(varianceTmpTensorPos) U(tmpBufSize) U(oneTmpSize) \
  U(firstTmpStartPos) U(secondTmpStartPos) U(thirdTmpStartPos) U(loopRound) U(inputTailSize) U(inputTailPos) \
  U(meanVarTailSize) U(meanVarTailPos) U(bshCurLength) U(shCurLength) T(float, firstDimValueBack) \
  U(castHalfRepStride) U(shCurLengthBlockNum) U(castHalfOutRepStride)
#define ASCEMU_DEEP_NORM_TILING(U, T) \
  U(bLength) U(sLength) U(hLength) U(originalHLength) U(inputXSize) U(meanVarSize) U(numberOfTmpBuf) \
  U(meanTmpTensorPos) U(meanTmpTensorSize) U(varianceTmpTensorPos) U(varianceTmpTensorSize) U(tmpBufSize) \
  U(oneTmpSize) U(firstTmpStartPos) U(secondTmpStartPos) U(thirdTmpStartPos) U(loopRound) U(inputRoundSize) \
  U(inputTailSize) U(inputTailPos) U(meanVarRoundSize) U(meanVarTailSize) U(meanVarTailPos) U(bshCurLength) \
  U(bsCurLength) T(float, lastDimValueBack)
#define ASCEMU_GROUP_NORM_TILING(U, T) \
  U(n) U(c) U(hw) U(g) U(d) U(hwAlignSize) U(dhwAlignSize) U(inputXSize) U(meanVarSize) U(numberOfTmpBuf) \
  U(meanTmpTensorPos) U(meanTmpTensorSize) U(varianceTmpTensorPos) U(varianceTmpTensorSize) U(tmpBufSize) \
  U(oneTmpSize) U(firstTmpStartPos) U(secondTmpStartPos) U(thirdTmpStartPos) U(loopRound) U(inputRoundSize) \
  U(inputTailSize) U(inputTailPos) U(meanVarRoundSize) U(meanVarTailSize) U(meanVarTailPos) U(bshCurLength) \
  U(bsCurLength) T(float, factor) T(bool, smallShape)
#define ASCEMU_LAYER_NORM_GRAD_BETA_TILING(U, T) \
  U(stackBufferSize) U(bLength) U(sLength) U(hLength) U(originalHLength) U(bshLength) U(bsLength) U(oneCalSize) \
  U(numberOfTmpBuf) U(loopRound) U(inputTailSize) U(inputTailPos) U(bsTailSize) U(bshCurLength) U(bsCurLength) \
  U(gammaTempTensorPos) U(betaTempTensorPos) U(inputDyTmpTensorPos) U(resForGammaTmpTensorPos) U(reserved)
#define ASCEMU_LAYER_NORM_GRAD_TILING(U, T) \
  U(stackBufferSize) U(bLength) U(sLength) U(hLength) U(originalHLength) U(oneCalSize) U(nohCalSize) U(loopNum) \
  U(tailSize) U(nohTailSize) U(tmpTensorBSHPos) U(tmpTensorBSHSize) U(pdVarTensorPos) U(pdVarTensorSize) \
  U(pdMeanTensorPos) U(pdMeanTensorSize) U(x1TensorPos) U(x1TensorSize) U(x2TensorPos) U(x2TensorSize) U(x3TensorPos) \
  U(x3TensorSize) U(tmpTensorPos) U(tmpTensorSize) U(tmpTensor1Pos) U(tmpTensor1Size) U(tmpTensor2Pos) \
  U(tmpTensor2Size) U(lastDimValueBack) U(lastDimValueBackMulTwo)
#define ASCEMU_LAYER_NORM_TILING(U, T) \
  U(bLength) U(sLength) U(hLength) U(originalHLength) U(inputXSize) U(meanVarSize) U(numberOfTmpBuf) \
  U(meanTmpTensorPos) U(meanTmpTensorSize) U(varianceTmpTensorPos) U(varianceTmpTensorSize) U(tmpBufSize) \
  U(oneTmpSize) U(firstTmpStartPos) U(secondTmpStartPos) U(thirdTmpStartPos) U(loopRound) U(inputRoundSize) \
  U(inputTailSize) U(inputTailPos) U(meanVarRoundSize) U(meanVarTailSize) U(meanVarTailPos) U(bshCurLength) \
  U(bsCurLength) T(float, lastDimValueBack)
#define ASCEMU_LAYER_NORM_SEPARATE_TILING(U, T) \
  U(aLength) U(rLength) U(halfAddRepeatTimes) U(rHeadLength) T(float, k2Rec) T(float, k2RRec) U(inputXSize) \
  U(meanVarSize) U(numberOfTmpBuf) U(varianceTmpTensorPos) U(varianceTmpTensorSize) U(tmpBufSize) U(oneTmpSize) \
  U(firstTmpStartPos) U(secondTmpStartPos) U(thirdTmpStartPos) U(loopRound) U(inputRoundSize) U(inputTailSize) \
  U(inputTailPos) U(meanVarRoundSize) U(meanVarTailSize) U(meanVarTailPos) U(arCurLength) U(aCurLength) \
  T(float, rValueBack)
#define ASCEMU_RMS_NORM_TILING(U, T) \
  U(bLength) U(sLength) U(hLength) U(originalHLength) T(float, reciprocalOfHLength) U(mainBshLength) U(mainBsLength) \
  U(mainBsLengthAlign) U(loopRound) U(inputTailPos) U(tailBshLength) U(tailBsLength)
#define ASCEMU_UN_PAD_TILING(U, T) \
  U(srcHeight) U(srcWidth) U(tmpBuffer1BlockNum) U(tmpBuffer1RowNum) U(tmpBuffer2Offset) U(widthTiling) \
  U(widthFractal) U(widthFractalTail)
#define ASCEMU_PAD_TILING(U, T) \
  U(srcHeight) U(srcWidth) U(srcOriWidth) U(widthWithoutLastBlock) U(blocksPerRow) U(heightTiling) U(heightFractal) \
  U(heightFractalTail) U(mainLoopOffset) U(tailBlockOffset) U(tmpBuffer1BlockNum) U(tmpBuffer1RowNum) \
  U(tmpBuffer2Offset) U(widthTiling) U(widthFractal) U(widthFractalTail) U(widthFractalTailAlingned) U(brcbTiling) \
  U(brcbFractal) U(brcbFractalTail) U(maxRepeatTimes) U(brcbTilingRepeatTimes) U(brcbTilingRepeatTimesTail) \
  U(brcbFractalTailRepeatTimes) U(brcbFractalTailRepeatTimesTail) U(reserved)
#define ASCEMU_TOPK_TILING(U, T) \
  T(int32_t, tmpLocalSize) T(int32_t, allDataSize) T(int32_t, innerDataSize) U(sortRepeat) T(int32_t, mrgSortRepeat) \
  T(int32_t, kAlignFourBytes) T(int32_t, kAlignTwoBytes) T(int32_t, maskOffset) T(int32_t, maskVreducev2FourBytes) \
  T(int32_t, maskVreducev2TwoBytes) T(int32_t, mrgSortSrc1offset) T(int32_t, mrgSortSrc2offset) \
  T(int32_t, mrgSortSrc3offset) T(int32_t, mrgSortTwoQueueSrc1Offset) T(int32_t, mrgFourQueueTailPara1) \
  T(int32_t, mrgFourQueueTailPara2) T(int32_t, srcIndexOffset) U(copyUbToUbBlockCount) \
  T(int32_t, topkMrgSrc1MaskSizeOffset) T(int32_t, topkNSmallSrcIndexOffset) U(vreduceValMask0) U(vreduceValMask1) \
  U(vreduceIdxMask0) U(vreduceIdxMask1) T(uint16_t, vreducehalfValMask0) T(uint16_t, vreducehalfValMask1) \
  T(uint16_t, vreducehalfValMask2) T(uint16_t, vreducehalfValMask3) T(uint16_t, vreducehalfValMask4) \
  T(uint16_t, vreducehalfValMask5) T(uint16_t, vreducehalfValMask6) T(uint16_t, vreducehalfValMask7)
#define ASCEMU_CONFUSION_TRANSPOSE_TILING(U, T) \
  U(param0) U(param1) U(param2) U(param3) U(param4) U(param5) U(param6) U(param7) U(param8) U(param9) U(param10) \
  U(param11) U(param12) U(param13) U(param14) U(param15) U(param16) U(param17)

#define ASCEMU_LIBRARY_TILINGS(X) \
  X(LogSoftMaxTiling, ASCEMU_SOFTMAX_TILING) X(SoftMaxTiling, ASCEMU_SOFTMAX_TILING) \
  X(BatchNormTiling, ASCEMU_BATCH_NORM_TILING) X(DeepNormTiling, ASCEMU_DEEP_NORM_TILING) \
  X(GroupNormTiling, ASCEMU_GROUP_NORM_TILING) X(LayerNormGradBetaTiling, ASCEMU_LAYER_NORM_GRAD_BETA_TILING) \
  X(LayerNormGradTiling, ASCEMU_LAYER_NORM_GRAD_TILING) X(LayerNormTiling, ASCEMU_LAYER_NORM_TILING) \
  X(LayerNormSeparateTiling, ASCEMU_LAYER_NORM_SEPARATE_TILING) X(RmsNormTiling, ASCEMU_RMS_NORM_TILING) \
  X(UnPadTiling, ASCEMU_UN_PAD_TILING) X(PadTiling, ASCEMU_PAD_TILING) X(TopkTiling, ASCEMU_TOPK_TILING) \
  X(ConfusionTransposeTiling, ASCEMU_CONFUSION_TRANSPOSE_TILING)
// clang-format on

#define ASCEMU_PLAIN_WORD(name) uint32_t name = 0;
#define ASCEMU_PLAIN_FIELD(Type, name) Type name = 0;
#define ASCEMU_PLAIN_TILING(Name, FIELDS)         \
  namespace AscendC::tiling {                     \
  struct Name {                                   \
    FIELDS(ASCEMU_PLAIN_WORD, ASCEMU_PLAIN_FIELD) \
  };                                              \
  }                                               \
  using AscendC::tiling::Name;
ASCEMU_LIBRARY_TILINGS(ASCEMU_PLAIN_TILING)
#undef ASCEMU_PLAIN_WORD
#undef ASCEMU_PLAIN_FIELD
#undef ASCEMU_PLAIN_TILING

namespace ascemu::library {

// In param17 of a ConfusionTransposeTiling whose first four fields are [B, N, S, H / N].
inline constexpr uint32_t kHeadsTilingMark = 0x48454144;

// A softmax keeps a float for each element of a row in its temporary buffer, and these bytes for each row.
inline constexpr uint32_t kSoftmaxRowBytes = 64;

template <class Tiling>
constexpr Tiling softmax_tiling(uint32_t rows, uint32_t columns, uint32_t statistic_bytes, uint32_t tmp_bytes) {
  const uint32_t block = statistic_bytes == 2 ? 16 : 8;
  uint32_t split = tmp_bytes / (columns * 4 + kSoftmaxRowBytes);
  split = split >= rows ? rows : split > 8 ? split - split % 8 : split;
  if (split == 0) split = 1;
  const uint32_t tail = rows % split;
  return {rows,  columns, rows * columns, rows,         block, rows * block,   split,       columns, split * columns,
          split, block,   split * block,  rows / split, tail,  tail * columns, tail * block};
}

}  // namespace ascemu::library
