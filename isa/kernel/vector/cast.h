#pragma once

#include "isa/kernel/round_mode.h"
#include "isa/kernel/vector/lower_lanes.h"
#include "isa/model/insn/vector/quantize.h"

namespace ascemu::shim {

template <class T, class U, class Mode>
LaneCall cast_call(Mode mode) {
  if (kLaneType<T> == DType::F16 && kLaneType<U> == DType::I32) return lane_call<T, U>(LaneOp::Dequantize);
  if (index_of(mode) >= kEnumSize<CastMode>) unsupported("this RoundMode");
  return {LaneOp::Cast, kLaneType<T>, kLaneType<U>, 0, static_cast<CastMode>(mode)};
}

inline uint64_t quantize_word(float scale, int16_t offset, bool is_signed) {
  return to_bits(scale) | (offset & low_bits(LaneQuantize::kOffsetBits)) << LaneQuantize::kOffsetShift |
         uint64_t{is_signed} << LaneQuantize::kSignedShift;
}

// With `per_lane`, the register holds the table's position in blocks.
inline void quantize(const LaneMask& mask, const Strided& dst, const Strided& src, bool per_lane, bool upper_half) {
  constexpr uint32_t kPositionBits = 14;
  const uint64_t word = get_register(Register::DeqScale);
  Ref table = raw_ref(Space::UB, per_lane ? static_cast<int64_t>(word & low_bits(kPositionBits)) * kBlockBytes : 0);
  table.auto_sync = dst.at.auto_sync;
  issue_vector(LaneQuantize{mask, dst, src, upper_half, per_lane, table, word});
}

template <class T, class U>
void cast_dequant(const LaneMask& mask, const Strided& dst, const Strided& src, bool per_lane, bool upper_half) {
  if constexpr (kLaneType<U> == DType::I16 && bits_of(kLaneType<T>) == 8) {
    quantize(mask, dst, src, per_lane, upper_half);
  } else {
    lane_call<T, U>(LaneOp::Dequantize).strided(mask, dst, src);
  }
}

}  // namespace ascemu::shim

inline void set_deqscale(uint64_t word) { ascemu::shim::set_register(ascemu::Register::DeqScale, word); }
template <class Half, std::enable_if_t<std::is_same_v<Half, half>, int> = 0>
void set_deqscale(Half scale) {
  set_deqscale(ascemu::shim::to_bits(scale));
}

namespace AscendC {

template <class T, class U>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode roundMode, uint32_t count) {
  using namespace ascemu::shim;
  cast_call<T, U>(roundMode).dense(counted_mask(static_cast<int32_t>(count)), dst.ref(), src.ref());
}

template <class T, class U>
ASCEMU_ONLY_3510 void Cast(const LocalTensor<Complex<T>>& dst, const LocalTensor<Complex<U>>& src, RoundMode roundMode,
                           uint32_t count) {
  Cast(dst.template ReinterpretCast<T>(), src.template ReinterpretCast<U>(), roundMode, 2 * count);
}

template <class T, class U, bool isSetMask = true>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode roundMode, ascemu::shim::MaskArgument mask,
          uint8_t repeatTime, const UnaryRepeatParams& params) {
  using namespace ascemu::shim;
  cast_call<T, U>(roundMode).unary(repeated_mask<isSetMask>(mask, repeatTime), dst.ref(), src.ref(), params);
}

inline constexpr int32_t VDEQ_TENSOR_SIZE = ascemu::LaneQuantize::kLanesPerBlock;

struct VdeqInfo {
  VdeqInfo() {}
  VdeqInfo(const float scales[], const int16_t offsets[], const bool signModes[]) {
    for (int32_t i = 0; i < VDEQ_TENSOR_SIZE; ++i) {
      vdeqScale[i] = scales[i];
      vdeqOffset[i] = offsets[i];
      vdeqSignMode[i] = signModes[i];
    }
  }

  float vdeqScale[VDEQ_TENSOR_SIZE] = {};
  int16_t vdeqOffset[VDEQ_TENSOR_SIZE] = {};
  bool vdeqSignMode[VDEQ_TENSOR_SIZE] = {};
};

inline void SetDeqScale(half scale) { set_deqscale(scale); }

inline void SetDeqScale(float scale, int16_t offset, bool signMode) {
  set_deqscale(ascemu::shim::quantize_word(scale, offset, signMode));
}

template <class T>
void SetDeqScale(const LocalTensor<T>& vdeq, const VdeqInfo& info) {
  using namespace ascemu::shim;
  if (kNoVector) return;
  for (int64_t i = 0; i < VDEQ_TENSOR_SIZE; ++i) {
    store(vdeq.ref() + i * int64_t{sizeof(uint64_t)},
          quantize_word(info.vdeqScale[i], info.vdeqOffset[i], info.vdeqSignMode[i]));
  }
  set_deqscale(vdeq.ref().offset / ascemu::kBlockBytes);
}

template <class T, class U, bool isVecDeq = true, bool halfBlock = true>
void CastDequant(const LocalTensor<T>& dst, const LocalTensor<U>& src, uint32_t count) {
  using namespace ascemu;
  // Results of 8 bits are spread over as many blocks as their sources.
  const Strided to = bits_of(shim::kLaneType<T>) == 8 ? Strided{dst.ref()}
                                                      : dense(dst.ref(), DType::F16, lanes_per_repeat(DType::I32));
  shim::cast_dequant<T, U>(shim::counted_mask(count), to, {src.ref()}, isVecDeq, halfBlock);
}

template <class T, class U, bool isSetMask = true, bool isVecDeq = true, bool halfBlock = true>
void CastDequant(const LocalTensor<T>& dst, const LocalTensor<U>& src, ascemu::shim::MaskArgument mask,
                 uint8_t repeatTime, const UnaryRepeatParams& params) {
  using namespace ascemu::shim;
  cast_dequant<T, U>(repeated_mask<isSetMask>(mask, repeatTime), {dst.ref(), params.dstBlkStride, params.dstRepStride},
                     {src.ref(), params.srcBlkStride, params.srcRepStride}, isVecDeq, halfBlock);
}

template <class T, class U, bool... options>
void CastDeq(const LocalTensor<T>& dst, const LocalTensor<U>& src, uint32_t count) {
  CastDequant<T, U, options...>(dst, src, count);
}

template <class T, class U, bool... options>
void CastDeq(const LocalTensor<T>& dst, const LocalTensor<U>& src, ascemu::shim::MaskArgument mask, uint8_t repeatTime,
             const UnaryRepeatParams& params) {
  CastDequant<T, U, options...>(dst, src, mask, repeatTime, params);
}

}  // namespace AscendC
