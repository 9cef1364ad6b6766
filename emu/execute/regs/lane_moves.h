#pragma once

#include <cstddef>
#include <cstring>

#include "emu/execute/regs/bits.h"

// Loops that move lanes between arrays, which need no alignment and must not overlap. A narrow lane has `size` bytes,
// and a wide one `ratio` times as many: 2, 4 or 8 in all.

namespace ascemu::regs {

template <class T>
T read_lane(const std::byte* array, size_t index) {
  T value;
  std::memcpy(&value, array + index * sizeof(T), sizeof(T));
  return value;
}

template <class T>
void write_lane(std::byte* array, size_t index, T value) {
  std::memcpy(array + index * sizeof(T), &value, sizeof(T));
}

// Each narrow lane becomes part `part` of a wide lane whose other parts are zero.
void spread_lanes(std::byte* wide, const std::byte* narrow, uint32_t size, uint32_t ratio, uint32_t part,
                  uint32_t count);
// Part `part` of each wide lane.
void pick_lanes(std::byte* narrow, const std::byte* wide, uint32_t size, uint32_t ratio, uint32_t part, uint32_t count);
void zip_lanes(std::byte* wide, const std::byte* low, const std::byte* high, uint32_t size, uint32_t count);
// Repeats a lane of up to 8 bytes over a multiple of 8 bytes.
void fill_lanes(std::byte* to, uint64_t lane, uint32_t size, uint32_t bytes);

// A whole register. `to` may be one of the sources.
void blend_bytes(std::byte* to, const std::byte* where_set, const std::byte* where_clear, const Bits& bits);
// Between a mask and a register with a byte of 0 or 1 for each of its bits.
void bits_to_bytes(std::byte* to, const Bits& bits);
Bits bytes_to_bits(const std::byte* from);

// The bits of one lane, zero-extended.
uint64_t lane_at(const std::byte* lanes, uint32_t size, uint32_t lane);

}  // namespace ascemu::regs
