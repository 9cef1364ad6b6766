#pragma once

#include "isa/kernel/cube/load.h"
#include "isa/kernel/cube/load_3d.h"

// The parameters of dav-3510's loads as the two words that the instruction takes, which convolutions keep between
// calls.

namespace ascemu::shim {

class TwoWords {
 public:
  void SetConfig0(uint64_t word) { words_[0] = word; }
  void SetConfig1(uint64_t word) { words_[1] = word; }
  uint64_t GetConfig0() const { return words_[0]; }
  uint64_t GetConfig1() const { return words_[1]; }

 protected:
  // Bits are counted through both words.
  uint16_t field(int first, int bits) const { return words_[first / 64] >> first % 64 & ((1U << bits) - 1); }
  void set_field(int first, int bits, uint64_t value) {
    const uint64_t mask = uint64_t{(1U << bits) - 1} << first % 64;
    words_[first / 64] = (words_[first / 64] & ~mask) | (value << first % 64 & mask);
  }

 private:
  uint64_t words_[2] = {};
};

}  // namespace ascemu::shim

// clang-format off
#define ASCEMU_LOAD_2D_BITS(X) \
  X(MStartPosition, mStartPosition, 0, 16) X(KStartPosition, kStartPosition, 16, 16) X(MStep, mStep, 32, 8) \
  X(KStep, kStep, 40, 8) X(SrcStride, srcStride, 64, 16) X(DstStride, dstStride, 80, 16)
#define ASCEMU_LOAD_3D_BITS(X) \
  X(KExtension, kExtension, 0, 16) X(MExtension, mExtension, 16, 16) X(KStartPt, kStartPt, 32, 16) \
  X(MStartPt, mStartPt, 48, 16) X(StrideW, strideW, 64, 6) X(StrideH, strideH, 70, 6) X(FilterW, filterW, 76, 8) \
  X(FilterH, filterH, 84, 8) X(DilationFilterW, dilationFilterW, 92, 8) X(DilationFilterH, dilationFilterH, 100, 8) \
  X(FilterSizeW, filterSizeW, 108, 1) X(FilterSizeH, filterSizeH, 109, 1) X(Transpose, enTranspose, 110, 1) \
  X(FMatrixCtrl, fMatrixCtrl, 111, 1) X(ChannelSize, channelSize, 112, 16)
// clang-format on
#define ASCEMU_ACCESSORS(Name, member, first, bits)                 \
  void Set##Name(uint64_t value) { set_field(first, bits, value); } \
  uint16_t Get##Name() const { return field(first, bits); }
#define ASCEMU_PACK(Name, member, first, bits) Set##Name(params.member);
#define ASCEMU_UNPACK(Name, member, first, bits) params.member = packed.Get##Name();

namespace AscendC {

class Load2DBitModeParam : public ascemu::shim::TwoWords {
 public:
  Load2DBitModeParam() = default;
  Load2DBitModeParam(const LoadData2DParamsV2& params)
      : transposes_(params.ifTranspose){ASCEMU_LOAD_2D_BITS(ASCEMU_PACK)} ASCEMU_LOAD_2D_BITS(
            ASCEMU_ACCESSORS) void SetIfTranspose(bool transposes) {
    transposes_ = transposes;
  }
  bool GetIfTranspose() const { return transposes_; }

 private:
  bool transposes_ = false;
};

class Load3DBitModeParam : public ascemu::shim::TwoWords {
 public:
  Load3DBitModeParam() = default;
  template <class T>
  Load3DBitModeParam(const LoadData3DParamsV2<T>& params){
      ASCEMU_LOAD_3D_BITS(ASCEMU_PACK)} ASCEMU_LOAD_3D_BITS(ASCEMU_ACCESSORS)
};

template <TPosition to, TPosition from, class T>
ASCEMU_ONLY_3510 void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Load2DBitModeParam& packed) {
  LoadData2DParamsV2 params;
  ASCEMU_LOAD_2D_BITS(ASCEMU_UNPACK)
  params.srcStride = static_cast<int16_t>(params.srcStride);
  params.ifTranspose = packed.GetIfTranspose();
  LoadData(dst, src, params);
}

// The feature map, the padding and the repeats come from their registers.
template <TPosition to, TPosition from, class T>
ASCEMU_ONLY_3510 void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Load3DBitModeParam& packed) {
  LoadData3DParamsV2<uint8_t> params;
  ASCEMU_LOAD_3D_BITS(ASCEMU_UNPACK)
  ascemu::shim::load_unfolded(dst.ref(), src.ref(), ascemu::shim::kDType<T>, params, true);
}

}  // namespace AscendC

#undef ASCEMU_LOAD_2D_BITS
#undef ASCEMU_LOAD_3D_BITS
#undef ASCEMU_ACCESSORS
#undef ASCEMU_PACK
#undef ASCEMU_UNPACK
