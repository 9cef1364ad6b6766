#pragma once

#include <initializer_list>

#include "isa/model/insn/footprint.h"
#include "isa/model/insn/vector/operands.h"

// The address iterator that the footprint, flow and execution of masked vector instructions share. InsnKind headers,
// which kernels include, need only operands.h.

namespace ascemu {

// Where the lanes of one operand lie. Strides are in bytes.
struct LaneOperand {
  Ref at;
  uint32_t bits = 8;
  int64_t block_stride = kBlockBytes;
  int64_t repeat_stride = kRepeatBytes;

  LaneOperand() = default;
  LaneOperand(const Strided& operand, DType type)
      : at(operand.at),
        bits(bits_of(type)),
        block_stride(int64_t{operand.block_stride} * kBlockBytes),
        repeat_stride(int64_t{operand.repeat_stride} * kBlockBytes) {}
  // Adjacent elements of any width, such as the bits of a selection mask.
  LaneOperand(const Ref& start, uint32_t element_bits, int64_t repeat_bytes)
      : at(start), bits(element_bits), repeat_stride(repeat_bytes) {}

  uint32_t lanes_per_block() const { return (kBlockBytes * 8) >> __builtin_ctz(bits); }
  // Rounded up.
  int64_t bytes(int64_t lanes) const { return (lanes * bits + 7) / 8; }
  // From the start of a repeat to the byte that holds the lane.
  int64_t offset(uint32_t lane) const {
    const uint32_t byte = lane * bits / 8;
    return byte / kBlockBytes * block_stride + byte % kBlockBytes;
  }
  Ref ref(uint32_t repeat, uint32_t lane = 0) const { return at + (repeat * repeat_stride + offset(lane)); }
  // The first `lanes` lanes of a repeat are adjacent.
  bool contiguous(uint32_t lanes) const { return block_stride == kBlockBytes || lanes <= lanes_per_block(); }
};

// The active lanes of one repeat.
class LaneSet {
 public:
  LaneSet() = default;
  LaneSet(uint64_t low, uint64_t high) : bits_(Bits{high} << 64 | low) {}
  static LaneSet first(uint32_t count) { return {low_bits(count), count > 64 ? low_bits(count - 64) : 0}; }

  bool empty() const { return bits_ == 0; }
  bool contains(uint32_t lane) const { return (bits_ >> lane & 1) != 0; }
  // No inactive lane comes before an active one.
  bool is_prefix() const { return (bits_ & (bits_ + 1)) == 0; }
  // One past the last active lane.
  uint32_t end() const {
    return high() != 0 ? 128 - __builtin_clzll(high()) : low() != 0 ? 64 - __builtin_clzll(low()) : 0;
  }
  // Lanes [begin, begin + count), moved down to start at 0.
  LaneSet slice(uint32_t begin, uint32_t count) const { return LaneSet(bits_ >> begin) & first(count); }
  uint64_t low() const { return static_cast<uint64_t>(bits_); }
  uint64_t high() const { return static_cast<uint64_t>(bits_ >> 64); }

  LaneSet operator&(LaneSet other) const { return LaneSet(bits_ & other.bits_); }
  LaneSet operator~() const { return LaneSet(~bits_); }
  bool operator==(LaneSet other) const { return bits_ == other.bits_; }

  // Calls visit(lane, count) for each run of active lanes. No run crosses a multiple of `grain`, a power of two.
  template <class Visit>
  void for_each_run(uint32_t grain, Visit&& visit) const {
    for (LaneSet rest = *this; !rest.empty();) {
      const uint32_t lane = rest.begin();
      const uint32_t gap = (~rest & ~first(lane)).begin();
      const uint32_t boundary = (lane | (grain - 1)) + 1;
      const uint32_t stop = gap < boundary ? gap : boundary;
      visit(lane, stop - lane);
      rest = rest & ~first(stop);
    }
  }

 private:
  using Bits = __uint128_t;
  explicit LaneSet(Bits bits) : bits_(bits) {}
  uint32_t begin() const {
    return low() != 0 ? __builtin_ctzll(low()) : high() != 0 ? 64 + __builtin_ctzll(high()) : kMaskBits;
  }

  Bits bits_ = 0;
};

// The active lanes of a whole instruction. `width` is the number of lanes in a repeat: see lanes_per_repeat.
class Lanes {
 public:
  [[gnu::always_inline]] Lanes(const LaneMask& mask, uint32_t width) : width_(width), each_(LaneSet::first(width)) {
    if (mask.mode == MaskMode::Count) {
      const auto count = static_cast<uint32_t>(mask.low);
      whole_ = count >> __builtin_ctz(width);
      tail_ = count & (width - 1);
      end_ = count;
    } else {
      const LaneSet all = each_;
      each_ = all & LaneSet(mask.low, mask.high);
      whole_ = each_.empty() ? 0 : mask.repeat;
      end_ = whole_ == 0 ? 0 : int64_t{whole_ - 1} * width + each_.end();
      gapless_ = whole_ <= 1 ? each_.is_prefix() : each_ == all;
    }
  }

  // Limits on the repeat and the count. The other methods need a mask that has passed.
  static void check(const LaneMask& mask, Rules& rules);

  uint32_t width() const { return width_; }
  // Zero if no lane is active.
  uint32_t repeats() const { return whole_ + (tail_ != 0 ? 1 : 0); }
  bool empty() const { return end_ == 0; }
  LaneSet active(uint32_t repeat) const { return repeat < whole_ ? each_ : LaneSet::first(tail_); }
  // One past the last active lane, counting through the repeats.
  int64_t end() const { return end_; }
  // The same if no inactive lane comes before that, or else 0.
  int64_t prefix() const { return gapless_ ? end_ : 0; }

  // The operand's active lanes are elements [0, end()) of a plain array.
  [[gnu::always_inline]] bool dense(const LaneOperand& operand) const {
    if (end_ <= width_) return gapless_ && operand.contiguous(end_);
    return gapless_ && operand.contiguous(width_) && operand.repeat_stride == operand.bytes(width_);
  }

  // Adds exactly the bytes of the active lanes. With no active lane, a write is added as Use::Skipped.
  [[gnu::always_inline]] void touch(Footprint& footprint, Use use, const char* name, const LaneOperand& operand) const {
    if (empty() || !dense(operand)) return touch_scattered(footprint, use, name, operand);
    footprint.add(use, name, operand.at, operand.bytes(end()));
  }

  // Calls visit(repeat, lane, count), in order, for runs of active lanes that are adjacent in every operand; a run
  // starts at operand.ref(repeat, lane). If all operands are dense there is one run, across all repeats.
  template <class Visit>
  void for_each_run(std::initializer_list<LaneOperand> operands, Visit&& visit) const {
    if (empty()) return;
    bool all_dense = true;
    uint32_t grain = kMaskBits;
    for (const LaneOperand& operand : operands) {
      all_dense = all_dense && dense(operand);
      if (!operand.contiguous(width_) && operand.lanes_per_block() < grain) grain = operand.lanes_per_block();
    }
    if (all_dense) return static_cast<void>(visit(0U, 0U, static_cast<uint32_t>(end())));
    for (uint32_t repeat = 0; repeat < repeats(); ++repeat) {
      active(repeat).for_each_run(grain, [&](uint32_t lane, uint32_t count) { visit(repeat, lane, count); });
    }
  }

  // Each active lane of `dst` depends on the same lane of `src`.
  void flow(Flow& flow, const LaneOperand& dst, const LaneOperand& src) const;

 private:
  void touch_scattered(Footprint& footprint, Use use, const char* name, const LaneOperand& operand) const;

  uint32_t width_;
  // `whole_` repeats with the lanes `each_`, then perhaps one with the first `tail_` lanes.
  uint32_t whole_ = 0;
  uint32_t tail_ = 0;
  bool gapless_ = true;
  int64_t end_ = 0;
  LaneSet each_;
};

// `count` lanes from `lane` on, adjacent in both operands, flow from `src` to `dst`.
void flow_run(Flow& flow, const LaneOperand& dst, const LaneOperand& src, uint32_t repeat, uint32_t lane,
              uint32_t count);

}  // namespace ascemu
