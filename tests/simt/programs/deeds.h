#pragma once

#include <cstdint>

// A program for the threads of deeds.asc: a header, and then a deed for each block, step and thread.

namespace deeds {

inline constexpr uint32_t kBytes = 4096;

enum Kind : uint8_t { None, Barrier, Load1, Load2, Load4, Load8, Store2, Store4, Store8, Add4 };

struct Header {
  uint32_t blocks;
  uint32_t steps;
  uint32_t threads;
};

struct alignas(8) Deed {
  Kind kind = None;
  bool in_gm = false;
  uint16_t offset = 0;
  // A store repeats it.
  uint16_t value = 0;
};

}  // namespace deeds
