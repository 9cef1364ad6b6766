#pragma once

#include <cstddef>

#include "isa/model/insn/cube/fractals.h"

// The arithmetic of Mmad, on operands widened to 32-bit words: a float, or two 16-bit integers that are neighbours
// along k. A tile is a widened fractal.

namespace ascemu {

// A Product has a multiple of this many rows, and at most this many strips.
inline constexpr uint32_t kProductRows = 4;
inline constexpr uint32_t kProductStrips = 4;

// The words that one line of a fractal widens to, for F16, BF16, F32 and I8.
constexpr uint32_t tile_words(DType type) { return type == DType::F32 ? 8 : 16; }

struct Product {
  DType type;
  // [row tile][depth tile][row][word]
  const uint32_t* left;
  // [strip][depth tile][word][column]
  const uint32_t* right;
  std::byte* sums;
  int64_t strip_bytes;
  uint32_t rows;
  uint32_t strips;
  uint32_t depth_tiles;
};

// Widens the elements of a fractal, keeping their order.
void widen_fractal(DType type, const std::byte* from, uint32_t* to);

// Floats are added to the sums one fused product at a time, in order of k. Integer products are added up exactly, and
// their total is added with saturation.
void accumulate(const Product& product);

}  // namespace ascemu
