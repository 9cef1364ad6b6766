#pragma once

#include "isa/model/insn/kind.h"
#include "isa/model/registers.h"

// The fields that masked vector instructions share. lanes.h turns them into addresses.

namespace ascemu {

inline constexpr uint32_t kMaskBits = 128;
inline constexpr int32_t kMaxRepeat = 255;

// The lowest `count` bits, or all of them.
constexpr uint64_t low_bits(uint64_t count) { return count >= 64 ? ~uint64_t{0} : (uint64_t{1} << count) - 1; }

// The mask registers and the repeat count, as they were at issue.
struct LaneMask {
  MaskMode mode = MaskMode::Bits;
  // Ignored in counter mode.
  int32_t repeat = 1;
  // One bit for each lane, the same in every repeat. In counter mode, `low` is the number of elements in all.
  uint64_t low = ~uint64_t{0};
  uint64_t high = ~uint64_t{0};

  static constexpr LaneMask counted(uint64_t elements) { return {MaskMode::Count, 1, elements, 0}; }
  static constexpr LaneMask all(int32_t repeat) { return {MaskMode::Bits, repeat}; }
  static constexpr LaneMask first(uint64_t lanes, int32_t repeat) {
    return {MaskMode::Bits, repeat, low_bits(lanes), lanes > 64 ? low_bits(lanes - 64) : 0};
  }

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("mode", self.mode);
    visit("repeat", self.repeat);
    visit("low", self.low);
    visit("high", self.high);
  }
};

// A vector operand. Both strides are in 32-byte blocks, from start to start.
struct Strided {
  Ref at;
  uint16_t block_stride = 1;
  uint16_t repeat_stride = kBlocksPerRepeat;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("at", self.at);
    visit("block_stride", self.block_stride);
    visit("repeat_stride", self.repeat_stride);
  }
};

// A repeat holds 256 bytes of the instruction's widest type.
constexpr uint32_t lanes_per_repeat(DType type, DType other = DType::I4) {
  const uint32_t widest = bits_of(type) > bits_of(other) ? bits_of(type) : bits_of(other);
  return widest <= 16 ? kMaskBits : kRepeatBytes * 8 / widest;
}

// Elements of `type` one after another, in an instruction with `lanes` lanes.
constexpr Strided dense(const Ref& at, DType type, uint32_t lanes) {
  return {at, 1, static_cast<uint16_t>(lanes * bits_of(type) / (kBlockBytes * 8))};
}

}  // namespace ascemu
