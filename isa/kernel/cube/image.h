#pragma once

#include "isa/kernel/cube/image_lowering.h"
#include "isa/kernel/tensor.h"

// Loads through the image preprocessor (AIPP).

namespace AscendC {

template <class T>
struct AippPaddingParams {
  uint32_t paddingMode = 0;
  T paddingValueCh0{}, paddingValueCh1{}, paddingValueCh2{}, paddingValueCh3{};
};

struct AippSwapParams {
  bool isSwapRB = false, isSwapUV = false, isSwapAX = false;
};

struct AippSingleLineParams {
  bool isSingleLineCopy = false;
};

struct AippDataTypeConvParams {
  uint8_t dtcMeanCh0 = 0, dtcMeanCh1 = 0, dtcMeanCh2 = 0;
  half dtcMinCh0 = 0, dtcMinCh1 = 0, dtcMinCh2 = 0;
  half dtcVarCh0 = 1, dtcVarCh1 = 1, dtcVarCh2 = 1;
  // Only other chips look at it.
  uint32_t dtcRoundMode = 0;
};

template <class T>
struct AippChannelPaddingParams {
  uint32_t cPaddingMode = 0;
  T cPaddingValue{};
};

struct AippColorSpaceConvParams {
  bool isEnableCsc = false;
  int16_t cscMatrixR0C0 = 0, cscMatrixR0C1 = 0, cscMatrixR0C2 = 0;
  int16_t cscMatrixR1C0 = 0, cscMatrixR1C1 = 0, cscMatrixR1C2 = 0;
  int16_t cscMatrixR2C0 = 0, cscMatrixR2C1 = 0, cscMatrixR2C2 = 0;
  uint8_t cscBiasIn0 = 0, cscBiasIn1 = 0, cscBiasIn2 = 0;
  uint8_t cscBiasOut0 = 0, cscBiasOut1 = 0, cscBiasOut2 = 0;
};

template <class T>
struct AippParams {
  AippPaddingParams<T> paddingParams;
  AippSwapParams swapParams;
  AippSingleLineParams singleLineParams;
  AippDataTypeConvParams dtcParams;
  AippChannelPaddingParams<T> cPaddingParams;
  AippColorSpaceConvParams cscParams;
};

template <class T, class U>
inline void SetAippFunctions(const GlobalTensor<T>& src0, const GlobalTensor<T>& src1, AippInputFormat format,
                             const AippParams<U>& config) {
  const auto bits = [](auto value) { return static_cast<uint16_t>(ascemu::shim::to_bits(value)); };
  const auto& [border, swaps, line, dtc, channels, csc] = config;
  if (border.paddingMode > 3 || channels.cPaddingMode > 1) {
    ascemu::shim::fail(ascemu::FindingKind::BadOperand, "",
                       "paddingMode is %u and cPaddingMode is %u, but they end at 3 and 1", border.paddingMode,
                       channels.cPaddingMode);
  }
  ascemu::shim::AippRegisters aipp{
      ascemu::shim::to_bits(src0.GetPhyAddr()),
      ascemu::shim::to_bits(src1.GetPhyAddr()),
      csc.isEnableCsc,
      {csc.cscMatrixR0C0, csc.cscMatrixR0C1, csc.cscMatrixR0C2, csc.cscMatrixR1C0, csc.cscMatrixR1C1, csc.cscMatrixR1C2,
       csc.cscMatrixR2C0, csc.cscMatrixR2C1, csc.cscMatrixR2C2},
      {csc.cscBiasOut0, csc.cscBiasOut1, csc.cscBiasOut2},
      {csc.cscBiasIn0, csc.cscBiasIn1, csc.cscBiasIn2},
      {dtc.dtcMeanCh0, dtc.dtcMeanCh1, dtc.dtcMeanCh2},
      {bits(dtc.dtcMinCh0), bits(dtc.dtcMinCh1), bits(dtc.dtcMinCh2)},
      {bits(dtc.dtcVarCh0), bits(dtc.dtcVarCh1), bits(dtc.dtcVarCh2)},
      {bits(border.paddingValueCh0), bits(border.paddingValueCh1), bits(border.paddingValueCh2),
       bits(border.paddingValueCh3)},
      bits(channels.cPaddingValue),
      swaps.isSwapRB,
      swaps.isSwapUV,
      swaps.isSwapAX,
      ascemu::index_of(format),
      line.isSingleLineCopy};
  aipp.border = border.paddingMode;
  aipp.few_channels = channels.cPaddingMode;
  ascemu::shim::set_aipp_registers(aipp);
}

template <class T, class U>
inline void SetAippFunctions(const GlobalTensor<T>& src0, AippInputFormat format, const AippParams<U>& config) {
  SetAippFunctions(src0, GlobalTensor<T>(), format, config);
}

template <class T>
inline void LoadImageToLocal(const LocalTensor<T>& dst, const LoadImageToLocalParams& params) {
  using namespace ascemu::shim;
  if (kTarget.cores[kCoreKind].spaces.contains(dst.ref().space)) load_image(typed_ref(dst), params);
}

}  // namespace AscendC

#define ASCEMU_AIPP_REGISTER(number) \
  inline void set_aipp_spr_##number(uint64_t value) { ascemu::shim::set_aipp_register(number, value); }
ASCEMU_AIPP_REGISTER(0)
ASCEMU_AIPP_REGISTER(1)
ASCEMU_AIPP_REGISTER(2)
ASCEMU_AIPP_REGISTER(3)
ASCEMU_AIPP_REGISTER(4)
ASCEMU_AIPP_REGISTER(5)
ASCEMU_AIPP_REGISTER(6)
ASCEMU_AIPP_REGISTER(7)
ASCEMU_AIPP_REGISTER(8)
ASCEMU_AIPP_REGISTER(9)
#undef ASCEMU_AIPP_REGISTER

// The three sizes are given less one.
template <class T>
inline void load_image_to_cbuf(T* dst, uint16_t width, uint16_t height, uint16_t left, uint16_t top, uint16_t src_width,
                               uint8_t pad_top, uint8_t pad_bottom, uint16_t pad_left, uint16_t pad_right,
                               uint8_t /*sid*/) {
  using namespace ascemu::shim;
  if (!kOnCube) return;
  load_image({local_ref(ascemu::Space::L1, dst), kDType<T>},
             AscendC::LoadImageToLocalParams(width + 1, height + 1, left, top, src_width + 1, pad_top, pad_bottom,
                                             pad_left, pad_right));
}
