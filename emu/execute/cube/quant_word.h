#pragma once

#include <cstdint>

namespace ascemu {

// The 64-bit quantisation parameter with which sums leave L0C.
struct QuantWord {
  uint64_t bits;

  uint32_t factor_bits() const { return static_cast<uint32_t>(bits); }
  int32_t shift() const { return static_cast<int32_t>(bits >> 32 & 0xf) + 1; }
  // An integer sum is shifted and saturated to 16 bits before it is scaled.
  bool shifts_first() const { return (bits >> 36 & 1) != 0; }
  int32_t offset() const { return (static_cast<int32_t>(bits >> 37 & 0x1ff) ^ 0x100) - 0x100; }
  // Of an 8-bit result.
  int32_t least() const { return (bits >> 46 & 1) != 0 ? INT8_MIN : 0; }
};

}  // namespace ascemu
