#pragma once

#include <cstdint>

struct TailTiling {
  uint32_t rows;
  uint32_t columns;
};

inline constexpr uint32_t kTile = 2048;
