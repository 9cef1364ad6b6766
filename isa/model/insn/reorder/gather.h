#pragma once

#include "isa/model/insn/vector/operands.h"

namespace ascemu {

class Lanes;
struct LaneOperand;

// Fills each block of dst with one element of src.
struct VBroadcast {
  static constexpr const char* kName = "vbrcb";
  DType type = DType::F32;
  Strided dst;
  Ref src;
  uint8_t repeat = 1;

  uint32_t elements() const { return repeat * kBlocksPerRepeat; }
  Ref block_of(uint32_t element) const {
    const uint32_t block =
        element / kBlocksPerRepeat * dst.repeat_stride + element % kBlocksPerRepeat * dst.block_stride;
    return dst.at + int64_t{block} * kBlockBytes;
  }

  static Pipe pipe() { return Pipe::V; }
  void check(Rules& rules) const;
  void touch(Footprint& footprint) const;
  void flow(Flow& flow) const;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("type", self.type);
    visit("dst", self.dst);
    visit("src", self.src);
    visit("repeat", self.repeat);
  }
};

// Each active lane of dst takes the element, or the block, that lies its own uint32_t byte offset after src.
struct VGather {
  static constexpr const char* kName = "vgather";
  DType type = DType::F32;
  bool blocks = false;
  Strided dst;
  Ref src;
  Ref offsets;
  LaneMask mask;

  uint32_t item_bytes() const { return blocks ? kBlockBytes : bytes_of(type); }
  Lanes lanes() const;
  LaneOperand dst_lanes() const;
  LaneOperand offset_lanes() const;
  // The sum wraps at 32 bits, so an offset can be negative.
  uint32_t address_of(uint32_t offset) const { return static_cast<uint32_t>(src.offset) + offset; }

  static Pipe pipe() { return Pipe::V; }
  const char* mnemonic() const { return blocks ? "vgatherb" : kName; }
  void check(Rules& rules) const;
  void touch(Footprint& footprint) const;
  void refine(Footprint& footprint, const MemoryView& memory) const;
  void flow(Flow& flow) const;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("type", self.type);
    visit("blocks", self.blocks);
    visit("dst", self.dst);
    visit("src", self.src);
    visit("offsets", self.offsets);
    visit("mask", self.mask);
  }
};

// Each active lane of src goes its own uint32_t byte offset after dst. Of lanes with one offset, the last wins.
struct VScatter {
  static constexpr const char* kName = "vscatter";
  DType type = DType::F32;
  Ref dst;
  Strided src;
  Ref offsets;
  LaneMask mask;

  // The gather that would bring the elements back.
  VGather inverse() const { return {type, false, src, dst, offsets, mask}; }

  static Pipe pipe() { return Pipe::V; }
  void check(Rules& rules) const;
  void touch(Footprint& footprint) const;
  void refine(Footprint& footprint, const MemoryView& memory) const;
  void flow(Flow& flow) const;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("type", self.type);
    visit("dst", self.dst);
    visit("src", self.src);
    visit("offsets", self.offsets);
    visit("mask", self.mask);
  }
};

// In the order of the hardware's numbers.
ASCEMU_ENUM(CompressPattern, Selector, Even, Odd, First, Second, Third, Fourth, All)

// Packs the chosen elements of every repeat into dst, and leaves their number in spr::kGatherMaskCount.
struct VCompress {
  static constexpr const char* kName = "vreducev2";
  // Elements are chosen this many at a time.
  static constexpr uint32_t kChunk = 64;

  DType type = DType::F32;
  CompressPattern pattern = CompressPattern::All;
  Ref dst;
  Strided src;
  // One bit for each element, for CompressPattern::Selector.
  Ref selector;
  uint16_t selector_stride = 0;
  uint16_t repeat = 1;
  // In each repeat; it may be more than 256 bytes' worth.
  uint32_t elements = 0;

  Ref element_at(uint32_t in_repeat, uint32_t element) const;
  Ref selector_of(uint32_t in_repeat) const { return selector + int64_t{in_repeat} * selector_stride * kBlockBytes; }
  // The choice among the kChunk elements from `first` on.
  uint64_t chosen(const MemoryView& memory, uint32_t in_repeat, uint32_t first) const;
  int64_t count_chosen(const MemoryView& memory) const;

  static Pipe pipe() { return Pipe::V; }
  void check(Rules& rules) const;
  void touch(Footprint& footprint) const;
  void refine(Footprint& footprint, const MemoryView& memory) const;
  void flow(Flow& flow) const;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("type", self.type);
    visit("pattern", self.pattern);
    visit("dst", self.dst);
    visit("src", self.src);
    visit("selector", self.selector);
    visit("selector_stride", self.selector_stride);
    visit("repeat", self.repeat);
    visit("elements", self.elements);
  }
};

}  // namespace ascemu
