#pragma once

#include "isa/model/insn/cube/fractals.h"

namespace ascemu {

// Moves fractals from GM or L1 towards the cube. Each repeat moves one fractal or, when transposing, one square of
// fractals: 16 x 16 elements of 16 or 32 bits, 32 x 32 of 8 bits, or 64 x 64 of 4 bits. Each band does all the repeats.
struct FractalLoad {
  static constexpr const char* kName = "load_2d";
  Ref dst;
  Ref src;
  DType type = DType::F16;
  bool transpose = false;
  uint8_t repeat = 0;
  // Strides are in fractals: between repeats, between the fractals of one square, and between bands.
  int32_t src_stride = 0;
  uint32_t dst_stride = 1;
  uint32_t dst_square_stride = 1;
  int32_t src_square_stride = 1;
  uint8_t bands = 1;
  int32_t src_band_stride = 0;
  uint32_t dst_band_stride = 0;

  uint32_t square_side() const { return bits_of(type) >= 16 ? kFractalRows : line_elements(type); }
  uint32_t fractals_per_repeat() const {
    return transpose ? square_side() * square_side() * bits_of(type) / 8 / kFractalBytes : 1;
  }
  Ref source(int64_t band, int64_t step) const {
    return src + (band * src_band_stride + step * src_stride) * kFractalBytes;
  }
  Ref target(int64_t band, int64_t step) const {
    return dst + (band * dst_band_stride + step * dst_stride) * kFractalBytes;
  }
  int64_t src_square_stride_bytes() const { return int64_t{src_square_stride} * kFractalBytes; }
  int64_t square_stride_bytes() const { return int64_t{dst_square_stride} * kFractalBytes; }

  Pipe pipe() const { return src.space == Space::GM ? Pipe::MTE2 : Pipe::MTE1; }
  const char* mnemonic() const { return transpose ? "load_2d_transpose" : kName; }
  void check(Rules& rules) const;
  void touch(Footprint& footprint) const;
  void flow(Flow& flow) const;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("dst", self.dst);
    visit("src", self.src);
    visit("type", self.type);
    visit("transpose", self.transpose);
    visit("repeat", self.repeat);
    visit("src_stride", self.src_stride);
    visit("dst_stride", self.dst_stride);
    visit("dst_square_stride", self.dst_square_stride);
    visit("src_square_stride", self.src_square_stride);
    visit("bands", self.bands);
    visit("src_band_stride", self.src_band_stride);
    visit("dst_band_stride", self.dst_band_stride);
  }
};

// Moves adjacent fractals of 2:4 sparse weights from L1 to L0B, and their index to the index buffer.
struct SparseLoad {
  static constexpr const char* kName = "load_sparse";
  Ref dst;
  Ref src;
  Ref index;
  uint8_t repeat = 0;

  int64_t weight_bytes() const { return int64_t{repeat} * kFractalBytes; }
  int64_t index_bytes() const { return weight_bytes() / kBytesPerIndexByte; }

  static Pipe pipe() { return Pipe::MTE1; }
  void check(Rules& rules) const;
  void touch(Footprint& footprint) const;
  void flow(Flow& flow) const;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("dst", self.dst);
    visit("src", self.src);
    visit("index", self.index);
    visit("repeat", self.repeat);
  }
};

// Fills L1, L0A or L0B with a 32-bit pattern. A block is 32 bytes in L1 and a fractal elsewhere.
struct MatrixFill {
  static constexpr const char* kName = "fill_matrix";
  Ref dst;
  uint32_t pattern = 0;
  uint16_t repeat = 0;
  uint16_t blocks = 0;
  uint16_t gap = 0;

  int64_t block_bytes() const { return dst.space == Space::L1 ? kBlockBytes : kFractalBytes; }
  int64_t run_bytes() const { return blocks * block_bytes(); }
  int64_t stride_bytes() const { return (blocks + gap) * block_bytes(); }

  Pipe pipe() const { return dst.space == Space::L1 ? Pipe::MTE2 : Pipe::MTE1; }
  void check(Rules& rules) const;
  void touch(Footprint& footprint) const;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("dst", self.dst);
    visit("pattern", self.pattern);
    visit("repeat", self.repeat);
    visit("blocks", self.blocks);
    visit("gap", self.gap);
  }
};

}  // namespace ascemu
