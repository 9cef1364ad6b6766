#pragma once

#include "isa/model/chip/cube.h"
#include "isa/model/insn/kind.h"

namespace ascemu {

// L0C holds 32-bit sums, in fractals of 16 x 16 that go down each strip of 16 columns.
inline constexpr uint32_t kSumBytes = 4;
inline constexpr uint32_t kStripColumns = 16;
inline constexpr uint32_t kStripRowBytes = kStripColumns * kSumBytes;

// Every 512 bytes of L0C have a full/empty bit, which Mmad and Fixpipe can use in place of flags. With Keep or Flip an
// Mmad waits for its blocks to be empty and a Fixpipe for them to be full; Flip then inverts them.
ASCEMU_ENUM(UnitFlag, Off, Keep, Flip)
inline constexpr uint32_t kUnitBlockBytes = 512;

// The sparse index has two bits for each byte of L0B, at the corresponding place.
inline constexpr uint32_t kBytesPerIndexByte = 4;
constexpr Ref sparse_index_of(const Ref& weights) { return raw_ref(Space::IDX, weights.offset / kBytesPerIndexByte); }

// MX scales lie beside L0A and L0B, at a sixteenth of their matrix's address. A block holds two scales of 16 lines.
inline constexpr uint32_t kElementsPerScale = 32;
inline constexpr uint32_t kElementsPerScaleBlock = 2 * kElementsPerScale;

constexpr Ref scales_of(const Ref& matrix) {
  return raw_ref(matrix.space == Space::L0B ? Space::L0B_MX : Space::L0A_MX, matrix.offset / 16);
}

// The elements in one line of a fractal: C0.
constexpr uint32_t line_elements(DType type) { return kBlockBytes * 8 / bits_of(type); }

// An operand of Mmad in L0A or L0B. A line is a row of the left matrix or a column of the right one, and depth runs
// along k. Each fractal holds 32 bytes of 16 lines.
struct Fractals {
  Ref at;
  // Bytes between neighbouring fractals.
  int64_t line_stride = 0;
  int64_t depth_stride = 0;

  // The right matrix (Zn) is laid out like a left matrix in Nz order.
  static Fractals packed(const Ref& at, FractalOrder order, int64_t line_tiles, int64_t depth_tiles) {
    if (order == FractalOrder::Zz) return {at, depth_tiles * kFractalBytes, kFractalBytes};
    return {at, kFractalBytes, line_tiles * kFractalBytes};
  }

  Ref tile(uint32_t line_tile, uint32_t depth_tile) const {
    return at + (line_tile * line_stride + depth_tile * depth_stride);
  }
  Ref byte(uint32_t line, uint32_t depth) const {
    return tile(line / kFractalRows, depth / kBlockBytes) + (line % kFractalRows * kBlockBytes + depth % kBlockBytes);
  }
};

}  // namespace ascemu
