#pragma once

#include <cstdint>

namespace ascemu {

// What the phases of a SIMT function cost, in cycles. No measurement stands behind these.
struct SimtTiming {
  double phase = 40;
  // For the whole core.
  double warp_operations_per_cycle = 4;
  // A warp's load or store takes `line` for each line of memory that it touches.
  uint32_t line_bytes = 128;
  double line = 1;
  // For each thread.
  double ub_atomic = 0.25;
  double gm_atomic = 2;
};

inline constexpr SimtTiming kSimtTiming;

}  // namespace ascemu
