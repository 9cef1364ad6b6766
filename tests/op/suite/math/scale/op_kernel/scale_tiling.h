#pragma once

#include <cstdint>

// The ways in which a case can ask the operator to go wrong.
enum class Slip : int64_t { None, Value, Overrun, Endless, TilingCrash };

struct ScaleTiling {
  uint32_t count;
  float factor;
  Slip slip;
};
