#pragma once

#include <cstdint>

namespace ascemu {

// Lets one GetValue or SetValue in a loop walk through UB without calling the emulator. What it has done is issued as
// one instruction, before anything that could tell the difference.
struct ElementRun {
  // The call's key in the high half and the offset that it would reach next in the low half.
  uint64_t next = 0;
  // The same for the first offset that it may not reach. 0 while the run is closed.
  uint64_t end = 0;
  // Runs are issued front one first, so none may overtake another. This is the `next` of the one in front, or `end`.
  const uint64_t* ahead = nullptr;
  // Elements before this position are known to pass both limits.
  uint64_t clear = 0;

  static constexpr uint64_t position(uint32_t key, int64_t offset) { return (uint64_t{key} << 32) + offset; }
  // False unless the element continues the run.
  bool take(uint32_t key, int64_t offset, uint32_t bytes) {
    const uint64_t here = position(key, offset);
    if (__builtin_expect(here != next, 0)) return false;
    if (__builtin_expect(here >= clear, 0)) {
      if (here >= end) return false;
      const int64_t room = int64_t{static_cast<uint32_t>(*ahead)} - offset;
      if (room < bytes) return false;
      const uint64_t before_ahead = here + room - bytes + 1;
      clear = before_ahead < end ? before_ahead : end;
    }
    next = here + bytes;
    return true;
  }
};

inline constexpr uint32_t kElementRuns = 16;

}  // namespace ascemu
