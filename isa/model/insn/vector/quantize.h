#pragma once

#include "isa/model/insn/vector/operands.h"

namespace ascemu {

// int16_t to 8 bits: src * scale + offset, saturated. Each block of src fills half a block of dst.
struct LaneQuantize {
  static constexpr const char* kName = "vconv_deq8";
  static constexpr uint32_t kLanesPerBlock = kBlockBytes / sizeof(int16_t);
  // A word of parameters is a float scale in its low half, a signed 9-bit offset, and whether the result is signed.
  static constexpr uint32_t kOffsetShift = 37;
  static constexpr uint32_t kOffsetBits = 9;
  static constexpr uint32_t kSignedShift = 46;

  LaneMask mask;
  Strided dst;
  Strided src;
  bool upper_half = false;
  // Each lane of a block has its own word, in the table at `table`.
  bool per_lane = false;
  Ref table;
  uint64_t word = 0;

  static Pipe pipe() { return Pipe::V; }
  void check(Rules& rules) const;
  void touch(Footprint& footprint) const;
  void flow(Flow& flow) const;
  // Where the result of a lane goes.
  Ref result(uint32_t repeat, uint32_t lane) const;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("mask", self.mask);
    visit("dst", self.dst);
    visit("src", self.src);
    visit("upper_half", self.upper_half);
    visit("per_lane", self.per_lane);
    visit("table", self.table);
    visit("word", self.word);
  }
};

}  // namespace ascemu
