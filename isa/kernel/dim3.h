#pragma once

#include <cstdint>

// The size of a block of threads, or of a grid of blocks.
struct dim3 {
  constexpr dim3(uint32_t x = 1, uint32_t y = 1, uint32_t z = 1) : x(x), y(y), z(z) {}

  uint32_t x;
  uint32_t y;
  uint32_t z;
};
