#pragma once

#include <cstddef>

#include "isa/model/dtype.h"

namespace ascemu {

// Transposes a row-major tile: 32 x 32 elements of one byte, 16 x 16 of two, or 16 x 8 of four.
void transpose_tile(uint32_t element_bytes, const std::byte* from, std::byte* to);

// Transposes a square of adjacent fractals (see FractalLoad), and writes the first `count` fractals of the result,
// `to_stride` bytes apart.
void transpose_square(DType type, const std::byte* from, std::byte* to, int64_t to_stride, uint32_t count);

}  // namespace ascemu
