#pragma once

#include <cstdint>
#include <type_traits>

// With the hardware's numbers. Those that no chip here has are named so that kernels compile, and are refused when
// used.
enum QuantMode_t {
  NoQuant = 0,
  F322F16 = 1,
  VREQ8 = 8,
  REQ8 = 9,
  VDEQF16 = 10,
  DEQF16 = 11,
  F322BF16 = 16,
  VQF322B8_PRE = 23,
  QF322B8_PRE = 24,
  VQF322HIF8_PRE = 2,
  QF322HIF8_PRE,
  VQF322HIF8_PRE_HYBRID,
  QF322HIF8_PRE_HYBRID,
  VQF322FP8_PRE = 12,
  QF322FP8_PRE,
  VSHIFTS322S16 = 12,
  SHIFTS322S16,
  VQF322F32_PRE,
  QF322F32_PRE,
  VQF162B8_PRE = 17,
  QF162B8_PRE,
  VQF162S4_PRE,
  QF162S4_PRE,
  VREQ4,
  REQ4,
  VQF322S4_PRE = 25,
  QF322S4_PRE,
  VDEQS16,
  DEQS16,
  VQF162S16_PRE,
  QF162S16_PRE,
  VQF322F16_PRE,
  QF322F16_PRE,
  VQF322BF16_PRE,
  QF322BF16_PRE,
  VQS322BF16_PRE,
  QS322BF16_PRE,
};

namespace AscendC {

enum class CO2Layout : uint8_t { NZ, ROW_MAJOR, COLUMN_MAJOR };

struct FixpipeConfig {
  CO2Layout format;
  bool isToUB = false;

  constexpr FixpipeConfig(CO2Layout format, bool isToUB = false) : format(format), isToUB(isToUB) {}
};
inline constexpr FixpipeConfig CFG_NZ{CO2Layout::NZ};
inline constexpr FixpipeConfig CFG_ROW_MAJOR{CO2Layout::ROW_MAJOR};
inline constexpr FixpipeConfig CFG_COLUMN_MAJOR{CO2Layout::COLUMN_MAJOR};

struct FixpipeParamsV220 {
  FixpipeParamsV220() = default;
  FixpipeParamsV220(uint16_t nSize, uint16_t mSize, uint16_t srcStride, uint32_t dstStride, bool reluEn,
                    QuantMode_t quantPre = NoQuant, int64_t deqScalar = 0, uint16_t ndNum = 1, uint16_t srcNdStride = 0,
                    uint16_t dstNdStride = 0, uint8_t unitFlag = 0, bool isChannelSplit = false)
      : nSize(nSize),
        mSize(mSize),
        srcStride(srcStride),
        dstStride(dstStride),
        quantPre(quantPre),
        deqScalar(deqScalar),
        ndNum(ndNum),
        srcNdStride(srcNdStride),
        dstNdStride(dstNdStride),
        reluEn(reluEn),
        unitFlag(unitFlag),
        isChannelSplit(isChannelSplit) {}

  uint16_t nSize = 0;
  uint16_t mSize = 0;
  uint16_t srcStride = 0;
  uint32_t dstStride = 0;
  QuantMode_t quantPre = NoQuant;
  uint64_t deqScalar = 0;
  uint16_t ndNum = 1;
  uint16_t srcNdStride = 0;
  uint16_t dstNdStride = 0;
  bool reluEn = false;
  uint8_t unitFlag = 0;
  bool isChannelSplit = false;
};
using FixpipeParamsM300 = FixpipeParamsV220;
using FixpipeParamsM310 = FixpipeParamsV220;

struct DataCopyCO12DstParams {
  DataCopyCO12DstParams() = default;
  DataCopyCO12DstParams(uint16_t nSize, uint16_t mSize, uint32_t dstStride, uint16_t srcStride, QuantMode_t quantPre,
                        uint8_t reluPre, bool channelSplit, bool nz2ndEn)
      : nSize(nSize),
        mSize(mSize),
        dstStride(dstStride),
        srcStride(srcStride),
        quantPre(quantPre),
        reluPre(reluPre),
        channelSplit(channelSplit),
        nz2ndEn(nz2ndEn) {}

  uint8_t sid = 0;
  uint16_t nSize = 0;
  uint16_t mSize = 0;
  uint32_t dstStride = 0;
  uint16_t srcStride = 0;
  uint8_t unitFlag = 0;
  uint8_t clipReluPre = 0;
  uint8_t eltWiseOp = 0;
  QuantMode_t quantPre = NoQuant;
  uint8_t reluPre = 0;
  bool channelSplit = false;
  bool nz2ndEn = false;
};

struct QuantParams {
  QuantMode_t quantPre = NoQuant;
  uint64_t deqScalar = 0;

  QuantParams(QuantMode_t quantPre = NoQuant, uint64_t deqScalar = 0) : quantPre(quantPre), deqScalar(deqScalar) {}
};

struct Nz2NdParams {
  Nz2NdParams() = default;
  Nz2NdParams(uint16_t ndNum, uint16_t srcNdStride, uint32_t dstNdStride)
      : ndNum(ndNum), srcNdStride(srcNdStride), dstNdStride(dstNdStride) {}
  Nz2NdParams(bool nz2ndEn, uint16_t ndNum, uint16_t srcNdStride, uint16_t dstNdStride, uint16_t originalNSize)
      : nz2ndEn(nz2ndEn),
        ndNum(ndNum),
        srcNdStride(srcNdStride),
        dstNdStride(dstNdStride),
        originalNSize(originalNSize) {}

  bool nz2ndEn = false;
  uint16_t ndNum = 1;
  uint16_t srcNdStride = 0;
  uint32_t dstNdStride = 0;
  uint16_t originalNSize = 0;
};

struct Nz2DnParams {
  Nz2DnParams() = default;
  Nz2DnParams(uint16_t dnNum, uint16_t srcNzMatrixStride, uint32_t dstDnMatrixStride, uint16_t srcNzC0Stride)
      : dnNum(dnNum),
        srcNzMatrixStride(srcNzMatrixStride),
        dstDnMatrixStride(dstDnMatrixStride),
        srcNzC0Stride(srcNzC0Stride) {}

  uint16_t dnNum = 1;
  uint16_t srcNzMatrixStride = 0;
  uint32_t dstDnMatrixStride = 0;
  uint16_t srcNzC0Stride = 0;
};

enum class ReluMode { NO_RELU, NORMAL_RELU, SCALAR_RELU, VECTOR_RELU };
enum class ClipReluMode { NOCLIP_RELU, CLIP_RELU };

template <CO2Layout format>
struct TransformParams {
  using PARAMS = std::conditional_t<format == CO2Layout::NZ, uint8_t,
                                    std::conditional_t<format == CO2Layout::ROW_MAJOR, Nz2NdParams, Nz2DnParams>>;
};

// dstStride is in elements for every layout.
template <CO2Layout format = CO2Layout::ROW_MAJOR>
struct FixpipeParamsArch3510 {
  FixpipeParamsArch3510() = default;
  FixpipeParamsArch3510(uint16_t nSize, uint16_t mSize, uint16_t srcStride, uint32_t dstStride)
      : nSize(nSize), mSize(mSize), srcStride(srcStride), dstStride(dstStride) {}

  ReluMode preReluMode = ReluMode::NO_RELU;
  ClipReluMode preClipReluMode = ClipReluMode::NOCLIP_RELU;
  uint64_t reluScalar = 0;
  uint64_t vectorRelu = 0;
  uint16_t nSize = 0;
  uint16_t mSize = 0;
  uint16_t srcStride = 0;
  uint32_t dstStride = 0;
  QuantMode_t quantPre = NoQuant;
  uint64_t deqScalar = 0;
  bool reluEn = false;
  uint8_t unitFlag = 0;
  uint8_t dualDstCtl = 0;
  bool subBlockId = false;
  typename TransformParams<format>::PARAMS params{};
  bool isChannelSplit = false;
};

template <CO2Layout format = CO2Layout::ROW_MAJOR>
struct FixpipeParamsC310 : FixpipeParamsArch3510<format> {
  using FixpipeParamsArch3510<format>::FixpipeParamsArch3510;
};

// The old form. A burst is one strip of 16 columns, measured in 32-byte blocks of the source, and the strides are gaps:
// fractals in the source, and blocks in an NZ destination.
template <class T = int32_t>
struct FixpipeParams {
  FixpipeParams() = default;
  FixpipeParams(uint16_t cburstNum, uint16_t burstLen, uint16_t srcStride, uint32_t dstStride)
      : cburstNum(cburstNum), burstLen(burstLen), dstStride(dstStride), srcStride(srcStride) {}

  uint16_t cburstNum = 1;
  uint16_t burstLen = 1;
  uint32_t dstStride = 0;
  uint16_t srcStride = 0;
  QuantParams quantParams;
  bool reluEn = false;
  Nz2NdParams nz2ndParams;
  uint8_t unitFlag = 0;
};

}  // namespace AscendC
