#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

// Lanes in arrays that need no alignment.

namespace ascemu {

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

// The bits of one lane, zero-extended.
inline uint64_t lane_at(const std::byte* lanes, uint32_t size, uint32_t lane) {
  switch (size) {
    case 1: return read_lane<uint8_t>(lanes, lane);
    case 2: return read_lane<uint16_t>(lanes, lane);
    case 4: return read_lane<uint32_t>(lanes, lane);
    default: return read_lane<uint64_t>(lanes, lane);
  }
}

// A lane of up to 8 bytes, repeated over 8.
inline uint64_t repeated_lane(uint64_t lane, uint32_t size) {
  uint64_t word = size == sizeof lane ? lane : lane & ((uint64_t{1} << 8 * size) - 1);
  for (uint32_t bits = 8 * size; bits < 64; bits *= 2) word |= word << bits;
  return word;
}

// The same over a multiple of 8 bytes.
inline void fill_lanes(std::byte* to, uint64_t lane, uint32_t size, uint32_t bytes) {
  const uint64_t word = repeated_lane(lane, size);
  for (size_t i = 0; i < bytes / sizeof word; ++i) write_lane(to, i, word);
}

}  // namespace ascemu
