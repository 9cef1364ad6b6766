#pragma once

#include "isa/model/insn/kind.h"

namespace ascemu {

// Transposes row-major matrices that follow one another. Only a single fractal can be transposed in place.
struct VTranspose {
  static constexpr const char* kName = "vtranspose";
  DType type = DType::F16;
  Ref dst;
  Ref src;
  uint16_t matrices = 1;
  uint32_t rows = kFractalRows;
  uint32_t columns = kFractalRows;
  // Scratch space that the library spoils when it transposes more than a fractal.
  Ref work{};
  uint32_t work_bytes = 0;

  int64_t matrix_bytes() const { return int64_t{rows} * columns * bytes_of(type); }

  static Pipe pipe() { return Pipe::V; }
  void check(Rules& rules) const;
  void touch(Footprint& footprint) const;
  void flow(Flow& flow) const;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("type", self.type);
    visit("dst", self.dst);
    visit("src", self.src);
    visit("matrices", self.matrices);
    visit("rows", self.rows);
    visit("columns", self.columns);
    visit("work", self.work);
    visit("work_bytes", self.work_bytes);
  }
};

// Sixteen blocks, and how they move from repeat to repeat.
struct BlockList {
  static constexpr uint32_t kBlocks = 16;
  Ref blocks[kBlocks];
  uint16_t stride = 0;
  // Bytes use half of each block.
  bool high_half = false;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("blocks", self.blocks);
    visit("stride", self.stride);
    visit("high_half", self.high_half);
  }
};

// Takes the source blocks as the rows of a matrix, and writes its transpose across the destination blocks.
struct VTransposeBlocks {
  static constexpr const char* kName = "scatter_vnchwconv";
  DType type = DType::F16;
  BlockList dst;
  BlockList src;
  uint8_t repeat = 1;

  uint32_t row_bytes() const { return bytes_of(type) == 1 ? kBlockBytes / 2 : kBlockBytes; }
  // A lone repeat starts one stride after the listed addresses.
  Ref row(const BlockList& list, uint32_t in_repeat, uint32_t block) const {
    const int64_t steps = repeat == 1 ? 1 : in_repeat;
    return list.blocks[block] + (steps * list.stride * kBlockBytes + (list.high_half ? kBlockBytes - row_bytes() : 0));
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

}  // namespace ascemu
