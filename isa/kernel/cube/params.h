#pragma once

#include <cstdint>

// The parameter structs of loads and of Mmad.

namespace AscendC {

constexpr int32_t PAD_SIZE = 4;

struct LoadData2DParams {
  LoadData2DParams() = default;
  LoadData2DParams(uint16_t startIndex, uint8_t repeatTimes, uint16_t srcStride, uint8_t sid, uint16_t dstGap,
                   bool ifTranspose, uint8_t addrMode)
      : startIndex(startIndex),
        dstGap(dstGap),
        srcStride(srcStride),
        ifTranspose(ifTranspose),
        repeatTimes(repeatTimes),
        sid(sid),
        addrMode(addrMode) {}

  uint16_t startIndex = 0;
  uint16_t dstGap = 0;
  uint16_t srcStride = 0;
  bool ifTranspose = false;
  uint8_t repeatTimes = 0;
  uint8_t sid = 0;
  uint8_t addrMode = 0;
};
using LoadData2dParams = LoadData2DParams;

struct LoadData2DParamsV2 {
  LoadData2DParamsV2() = default;
  LoadData2DParamsV2(uint32_t mStartPosition, uint32_t kStartPosition, uint16_t mStep, uint16_t kStep,
                     int32_t srcStride, uint16_t dstStride, bool ifTranspose, uint8_t sid = 0)
      : mStartPosition(mStartPosition),
        kStartPosition(kStartPosition),
        mStep(mStep),
        kStep(kStep),
        srcStride(srcStride),
        dstStride(dstStride),
        ifTranspose(ifTranspose),
        sid(sid) {}
  uint32_t mStartPosition = 0;
  uint32_t kStartPosition = 0;
  uint16_t mStep = 0;
  uint16_t kStep = 0;
  int32_t srcStride = 0;
  uint16_t dstStride = 0;
  bool ifTranspose = false;
  uint8_t sid = 0;
};

struct LoadData2dTransposeParams {
  LoadData2dTransposeParams() = default;
  LoadData2dTransposeParams(uint16_t startIndex, uint8_t repeatTimes, uint16_t srcStride, uint16_t dstGap,
                            uint16_t dstFracGap, uint8_t addrMode = 0)
      : startIndex(startIndex),
        repeatTimes(repeatTimes),
        srcStride(srcStride),
        dstGap(dstGap),
        dstFracGap(dstFracGap),
        addrMode(addrMode) {}

  uint16_t startIndex = 0;
  uint8_t repeatTimes = 0;
  uint16_t srcStride = 0;
  uint16_t dstGap = 0;
  uint16_t dstFracGap = 0;
  uint8_t addrMode = 0;
};

struct LoadData2dTransposeParamsV2 : LoadData2dTransposeParams {
  LoadData2dTransposeParamsV2() = default;
  LoadData2dTransposeParamsV2(uint16_t startIndex, uint8_t repeatTimes, uint16_t srcStride, uint16_t dstGap,
                              uint16_t dstFracGap, uint16_t srcFracGap, uint8_t addrMode = 0)
      : LoadData2dTransposeParams(startIndex, repeatTimes, srcStride, dstGap, dstFracGap, addrMode),
        srcFracGap(srcFracGap) {}

  uint16_t srcFracGap = 0;
};

struct LoadData2DMxParams {
  LoadData2DMxParams() = default;
  LoadData2DMxParams(uint16_t xStartPosition, uint16_t yStartPosition, uint8_t xStep, uint8_t yStep, uint16_t srcStride,
                     uint16_t dstStride)
      : xStartPosition(xStartPosition),
        yStartPosition(yStartPosition),
        xStep(xStep),
        yStep(yStep),
        srcStride(srcStride),
        dstStride(dstStride) {}

  uint16_t xStartPosition = 0;
  uint16_t yStartPosition = 0;
  uint8_t xStep = 0;
  uint8_t yStep = 0;
  uint16_t srcStride = 0;
  uint16_t dstStride = 0;
};

template <class T>
struct LoadData3DParamsV1 {
  LoadData3DParamsV1() = default;
  LoadData3DParamsV1(const uint8_t pads[PAD_SIZE], uint16_t l1H, uint16_t l1W, uint16_t c1Index, uint8_t fetchFilterW,
                     uint8_t fetchFilterH, int16_t leftTopW, int16_t leftTopH, uint8_t strideW, uint8_t strideH,
                     uint8_t filterW, uint8_t filterH, uint8_t dilationFilterW, uint8_t dilationFilterH,
                     uint8_t jumpStride, uint8_t repeatMode, uint8_t repeatTime, uint8_t cSize, T padValue)
      : padList{pads[0], pads[1], pads[2], pads[3]},
        l1H(l1H),
        l1W(l1W),
        c1Index(c1Index),
        fetchFilterW(fetchFilterW),
        fetchFilterH(fetchFilterH),
        leftTopW(leftTopW),
        leftTopH(leftTopH),
        strideW(strideW),
        strideH(strideH),
        filterW(filterW),
        filterH(filterH),
        dilationFilterW(dilationFilterW),
        dilationFilterH(dilationFilterH),
        jumpStride(jumpStride),
        repeatMode(repeatMode),
        repeatTime(repeatTime),
        cSize(cSize),
        padValue(padValue) {}

  uint8_t padList[PAD_SIZE] = {};
  uint16_t l1H = 0, l1W = 0;
  uint16_t c1Index = 0;
  uint8_t fetchFilterW = 0, fetchFilterH = 0;
  int16_t leftTopW = 0, leftTopH = 0;
  uint8_t strideW = 0, strideH = 0;
  uint8_t filterW = 0, filterH = 0;
  uint8_t dilationFilterW = 0, dilationFilterH = 0;
  uint8_t jumpStride = 0;
  uint8_t repeatMode = 0;
  uint8_t repeatTime = 0;
  uint8_t cSize = 0;
  T padValue{};
};

template <class T>
struct LoadData3DParamsV2 {
  LoadData3DParamsV2() = default;
  LoadData3DParamsV2(const uint8_t pads[PAD_SIZE], uint16_t l1H, uint16_t l1W, uint16_t channelSize,
                     uint16_t kExtension, uint16_t mExtension, uint16_t kStartPt, uint16_t mStartPt, uint8_t strideW,
                     uint8_t strideH, uint8_t filterW, uint8_t filterH, uint8_t dilationFilterW,
                     uint8_t dilationFilterH, bool enTranspose, bool enSmallK, T padValue, bool filterSizeW = false,
                     bool filterSizeH = false, bool fMatrixCtrl = false)
      : padList{pads[0], pads[1], pads[2], pads[3]},
        l1H(l1H),
        l1W(l1W),
        channelSize(channelSize),
        kExtension(kExtension),
        mExtension(mExtension),
        kStartPt(kStartPt),
        mStartPt(mStartPt),
        strideW(strideW),
        strideH(strideH),
        filterW(filterW),
        filterH(filterH),
        dilationFilterW(dilationFilterW),
        dilationFilterH(dilationFilterH),
        enTranspose(enTranspose),
        enSmallK(enSmallK),
        padValue(padValue),
        filterSizeW(filterSizeW),
        filterSizeH(filterSizeH),
        fMatrixCtrl(fMatrixCtrl) {}

  // Left, right, top, bottom.
  uint8_t padList[PAD_SIZE] = {};
  uint16_t l1H = 0;
  uint16_t l1W = 0;
  uint16_t channelSize = 0;
  uint16_t kExtension = 0;
  uint16_t mExtension = 0;
  uint16_t kStartPt = 0;
  uint16_t mStartPt = 0;
  uint8_t strideW = 1;
  uint8_t strideH = 1;
  uint8_t filterW = 1;
  uint8_t filterH = 1;
  uint8_t dilationFilterW = 1;
  uint8_t dilationFilterH = 1;
  bool enTranspose = false;
  bool enSmallK = false;
  T padValue{};
  bool filterSizeW = false;
  bool filterSizeH = false;
  bool fMatrixCtrl = false;
};

struct LoadData3DParamsV2Pro {
  LoadData3DParamsV2Pro() = default;
  LoadData3DParamsV2Pro(uint16_t channelSize, bool enTranspose, bool enSmallK, bool filterSizeW, bool filterSizeH,
                        bool fMatrixCtrl, uint64_t extConfig, uint64_t filterConfig)
      : channelSize(channelSize),
        enTranspose(enTranspose),
        enSmallK(enSmallK),
        filterSizeW(filterSizeW),
        filterSizeH(filterSizeH),
        fMatrixCtrl(fMatrixCtrl),
        extConfig(extConfig),
        filterConfig(filterConfig) {}

  uint16_t channelSize = 0;
  bool enTranspose = false;
  bool enSmallK = false;
  bool filterSizeW = false;
  bool filterSizeH = false;
  bool fMatrixCtrl = false;
  // From the lowest bits: kExtension, mExtension, kStartPt, mStartPt.
  uint64_t extConfig = 0;
  // From the lowest byte: strideW, strideH, filterW, filterH, dilationFilterW, dilationFilterH.
  uint64_t filterConfig = 0x010101010101;
};

struct IsResetLoad3dConfig {
  bool isSetFMatrix = true;
  bool isSetPadding = true;
};
inline constexpr IsResetLoad3dConfig IS_RESER_LOAD3D_DEFAULT_CONFIG{};

enum class FmatrixMode : uint8_t { FMATRIX_LEFT, FMATRIX_RIGHT };

struct LoadDataRepeatParam {
  uint16_t repeatStride = 0;
  uint8_t repeatTime = 1;
  uint8_t repeatMode = 0;
  uint8_t reserved = 0;

  LoadDataRepeatParam() = default;
  LoadDataRepeatParam(uint16_t repeatStride, uint8_t repeatTime, uint8_t repeatMode)
      : repeatStride(repeatStride), repeatTime(repeatTime), repeatMode(repeatMode) {}
};

struct LoadDataRepeatParamWithStride : LoadDataRepeatParam {
  LoadDataRepeatParamWithStride() = default;
  LoadDataRepeatParamWithStride(uint16_t repeatStride, uint8_t repeatTime, uint8_t repeatMode, uint16_t dstStride)
      : LoadDataRepeatParam(repeatStride, repeatTime, repeatMode), dstStride(dstStride) {}

  uint16_t dstStride = 0;
};

template <class T>
struct InitConstValueParams {
  InitConstValueParams() = default;
  InitConstValueParams(uint16_t repeatTimes, uint16_t blockNum, uint16_t dstGap, T initValue)
      : repeatTimes(repeatTimes), blockNum(blockNum), dstGap(dstGap), initValue(initValue) {}
  InitConstValueParams(uint16_t repeatTimes, T initValue) : repeatTimes(repeatTimes), initValue(initValue) {}

  uint16_t repeatTimes = 0;
  uint16_t blockNum = 0;
  uint16_t dstGap = 0;
  T initValue{};
};

struct MmadParams {
  MmadParams() = default;
  MmadParams(uint16_t m, uint16_t n, uint16_t k, bool isBias, int32_t fmOffset, bool enSsparse, bool enWinogradA,
             bool enWinogradB)
      : m(m),
        n(n),
        k(k),
        isBias(isBias),
        fmOffset(fmOffset),
        enSsparse(enSsparse),
        enWinogradA(enWinogradA),
        enWinogradB(enWinogradB) {}
  MmadParams(uint16_t m, uint16_t n, uint16_t k, uint8_t unitFlag, bool cmatrixSource, bool cmatrixInitVal)
      : m(m), n(n), k(k), unitFlag(unitFlag), cmatrixSource(cmatrixSource), cmatrixInitVal(cmatrixInitVal) {}

  uint16_t m = 0;
  uint16_t n = 0;
  uint16_t k = 0;
  bool isBias = false;
  int32_t fmOffset = 0;
  bool enSsparse = false;
  bool enWinogradA = false;
  bool enWinogradB = false;
  uint8_t unitFlag = 0;
  bool kDirectionAlign = false;
  bool cmatrixSource = false;
  bool cmatrixInitVal = true;
  bool disableGemv = false;
};

}  // namespace AscendC
