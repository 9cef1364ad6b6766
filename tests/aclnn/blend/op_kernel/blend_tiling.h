#pragma once

#include <cstdint>

struct BlendTiling {
  uint32_t elements;
  uint32_t terms;
  uint32_t has_bias;
  float addend;
};
