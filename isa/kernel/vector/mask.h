#pragma once

#include "isa/kernel/lower.h"
#include "isa/model/insn/vector/operands.h"

namespace AscendC {

inline constexpr uint64_t MASK_PLACEHOLDER = 0;
inline constexpr uint64_t MASK_PLACEHOLDER_LIST[2] = {0, 0};

enum class MaskMode : uint8_t { NORMAL, COUNTER };

struct UnaryRepeatParams {
  constexpr UnaryRepeatParams() {}
  constexpr UnaryRepeatParams(uint16_t dstBlk, uint16_t srcBlk, uint8_t dstRep, uint8_t srcRep, bool upperHalf = false)
      : dstBlkStride(dstBlk), srcBlkStride(srcBlk), dstRepStride(dstRep), srcRepStride(srcRep), halfBlock(upperHalf) {}

  uint32_t blockNumber = ascemu::kBlocksPerRepeat;
  uint16_t dstBlkStride = 1;
  uint16_t srcBlkStride = 1;
  uint8_t dstRepStride = ascemu::kBlocksPerRepeat;
  uint8_t srcRepStride = ascemu::kBlocksPerRepeat;
  bool repeatStrideMode = false;
  bool strideSizeMode = false;
  bool halfBlock = false;
};

struct BinaryRepeatParams {
  constexpr BinaryRepeatParams() {}
  constexpr BinaryRepeatParams(uint8_t dstBlk, uint8_t src0Blk, uint8_t src1Blk, uint8_t dstRep, uint8_t src0Rep,
                               uint8_t src1Rep)
      : dstBlkStride(dstBlk),
        src0BlkStride(src0Blk),
        src1BlkStride(src1Blk),
        dstRepStride(dstRep),
        src0RepStride(src0Rep),
        src1RepStride(src1Rep) {}

  uint32_t blockNumber = ascemu::kBlocksPerRepeat;
  uint8_t dstBlkStride = 1;
  uint8_t src0BlkStride = 1;
  uint8_t src1BlkStride = 1;
  uint8_t dstRepStride = ascemu::kBlocksPerRepeat;
  uint8_t src0RepStride = ascemu::kBlocksPerRepeat;
  uint8_t src1RepStride = ascemu::kBlocksPerRepeat;
  bool repeatStrideMode = false;
  bool strideSizeMode = false;
};

}  // namespace AscendC

// Each form of a vector call has a function here that gives its instruction's mask, and changes the mask registers as
// the call does. On an AIC they change nothing.
namespace ascemu::shim {

inline void set_mask_mode(MaskMode mode) {
  if (!kNoVector) set_register(Register::MaskMode, index_of(mode));
}

inline void set_mask_bits(uint64_t high, uint64_t low) {
  if (kNoVector) return;
  set_register(Register::MaskLow, low);
  set_register(Register::MaskHigh, high);
}

// Normal mode and all ones.
[[gnu::noinline]] inline void set_default_mask() {
  set_mask_mode(MaskMode::Bits);
  set_mask_bits(~uint64_t{0}, ~uint64_t{0});
}

// The same, for when it most likely is so already.
[[gnu::always_inline]] inline void reset_mask_state() {
  const Registers& now = core_registers();
  const bool normal = now[Register::MaskMode] == index_of(MaskMode::Bits);
  if (!normal || (now[Register::MaskLow] & now[Register::MaskHigh]) != ~uint64_t{0}) set_default_mask();
}

// Whatever the registers hold: for intrinsics, and for isSetMask = false.
inline LaneMask current_mask(int32_t repeat) {
  const Registers& now = core_registers();
  return {static_cast<MaskMode>(now[Register::MaskMode]), repeat, now[Register::MaskLow], now[Register::MaskHigh]};
}

// The count form. It leaves normal mode and all ones, not the earlier state; on dav-3510 it leaves them alone.
template <bool isSetMask = true>
LaneMask counted_mask(int64_t count) {
  if constexpr (kIs3510) return LaneMask::counted(count);
  if (!isSetMask) return current_mask(1);
  reset_mask_state();
  return LaneMask::counted(count);
}

// The `mask` parameter of a mask-and-repeat call: a number of leading lanes, or an array of bits with the low word
// first. Taking this type lets one overload serve both forms.
class MaskArgument {
 public:
  template <class Count, std::enable_if_t<std::is_convertible_v<Count, uint64_t>, int> = 0>
  MaskArgument(Count lanes) : lanes_(static_cast<uint64_t>(lanes)) {}
  template <class Words, std::enable_if_t<std::is_convertible_v<const Words&, const uint64_t*>, long> = 0>
  MaskArgument(const Words& words) : words_(words), one_word_(std::extent_v<Words> == 1) {}

  bool is_bits() const { return words_ != nullptr; }
  LaneMask value(int32_t repeat) const {
    if (!is_bits()) return LaneMask::first(lanes_, repeat);
    return {MaskMode::Bits, repeat, words_[0], one_word_ ? 0 : words_[1]};
  }

 private:
  uint64_t lanes_ = 0;
  const uint64_t* words_ = nullptr;
  bool one_word_ = false;
};

// The mask-and-repeat forms. They leave their mask in the registers, and do not touch the mode.
template <bool isSetMask = true>
LaneMask repeated_mask(const MaskArgument& argument, int32_t repeat) {
  LaneMask mask = current_mask(repeat);
  if (!isSetMask || kNoVector) return mask;
  const LaneMask given = argument.value(repeat);
  if (given.low != mask.low || given.high != mask.high) set_mask_bits(given.high, given.low);
  mask.low = given.low;
  mask.high = given.high;
  // In counter mode the documents allow only the array {count, 0}.
  const bool is_count = argument.is_bits() && mask.high == 0 && mask.low <= INT32_MAX;
  if (mask.mode == MaskMode::Count && !is_count) issue(UnexpectedState{{}, Register::MaskMode});
  return mask;
}

// Whether half and bfloat16_t results saturate now.
inline bool saturating(DType result = DType::F16) {
  return (kTarget.always_saturates && is_float(result)) || (get_register(Register::Ctrl) & kCtrlKeepInfNan) == 0;
}

// Vector calls do nothing on an AIC.
template <class Instruction>
__attribute__((always_inline)) inline void issue_vector(const Instruction& insn) {
  if constexpr (kNoVector) {
    leave_to_other_core();
  } else {
    issue(insn);
  }
}

}  // namespace ascemu::shim

inline void set_mask_count() { ascemu::shim::set_mask_mode(ascemu::MaskMode::Count); }
inline void set_mask_norm() { ascemu::shim::set_mask_mode(ascemu::MaskMode::Bits); }
inline void set_vector_mask(uint64_t high, uint64_t low) { ascemu::shim::set_mask_bits(high, low); }

namespace AscendC {

inline void SetMaskCount() { set_mask_count(); }
inline void SetMaskNorm() { set_mask_norm(); }
inline void ResetMask() { set_vector_mask(~uint64_t{0}, ~uint64_t{0}); }

template <class T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(uint64_t maskHigh, uint64_t maskLow) {
  set_vector_mask(maskHigh, maskLow);
}

template <class T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(int32_t len) {
  const auto mask = mode == MaskMode::COUNTER ? ascemu::LaneMask::counted(len) : ascemu::LaneMask::first(len, 1);
  set_vector_mask(mask.high, mask.low);
}

}  // namespace AscendC
