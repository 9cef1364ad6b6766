#pragma once

#include <cstddef>

#include "emu/execute/lanes/arrays.h"
#include "emu/execute/regs/bits.h"

// Loops that move lanes between arrays, which need no alignment and must not overlap. A narrow lane has `size` bytes,
// and a wide one `ratio` times as many: 2, 4 or 8 in all. The wide lanes fill whole registers.

namespace ascemu::regs {

// Each narrow lane becomes part `part` of a wide lane whose other parts are zero.
void spread_lanes(std::byte* wide, const std::byte* narrow, uint32_t size, uint32_t ratio, uint32_t part,
                  uint32_t count);
// Part `part` of each wide lane.
void pick_lanes(std::byte* narrow, const std::byte* wide, uint32_t size, uint32_t ratio, uint32_t part, uint32_t count);
void zip_lanes(std::byte* wide, const std::byte* low, const std::byte* high, uint32_t size, uint32_t count);

// A whole register. `to` may be one of the sources.
void blend_bytes(std::byte* to, const std::byte* where_set, const std::byte* where_clear, const Bits& bits);
// From a bit for each lane of a register, of `group` bytes, to a mask.
Bits heads_of_lanes(const std::byte* bits, uint32_t group);
// Between a mask and a register with a byte of 0 or 1 for each of its bits.
void bits_to_bytes(std::byte* to, const Bits& bits);
Bits bytes_to_bits(const std::byte* from);

}  // namespace ascemu::regs
