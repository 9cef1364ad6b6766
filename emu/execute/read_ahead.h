#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "isa/model/units.h"

namespace ascemu {

// A kernel that walks through GM would have the host wait for memory during each load, and leave memory idle during
// everything else. This asks for the next tile of each walk a few lines at a time: more would stall the host, once it
// has all the misses that it can hold.
class ReadAhead {
 public:
  // What a large vector instruction writes between two calls.
  static constexpr size_t kPieceBytes = 1024;

  void note_load(const std::byte* from, size_t bytes) {
    const auto begin = reinterpret_cast<uintptr_t>(from);
    const auto continued = std::ranges::find(walks_, begin, &Walk::expected);
    if (continued == walks_.end()) {
      walks_[oldest_++ % walks_.size()] = {begin + bytes};
      return;
    }
    *continued = {begin + bytes, begin + bytes, begin + 2 * bytes};
    busy_ = true;
  }

  bool busy() const { return busy_; }
  void between_instructions() {
    if (busy_) ask_for<6>();
  }
  void between_pieces() { ask_for<10>(); }

 private:
  struct Walk {
    uintptr_t expected = 0;
    uintptr_t next = 0;
    uintptr_t end = 0;
  };

  template <size_t kLines>
  [[gnu::noinline]] void ask_for() {
    busy_ = false;
    for (Walk& walk : walks_) {
      if (walk.next >= walk.end) continue;
#pragma GCC unroll 16
      for (size_t line = 0; line < kLines; ++line) {
        __builtin_prefetch(reinterpret_cast<const void*>(walk.next + line * kCacheLineBytes), 0, 2);
      }
      walk.next += kLines * kCacheLineBytes;
      busy_ = true;
    }
  }

  std::array<Walk, 4> walks_;
  uint32_t oldest_ = 0;
  bool busy_ = false;
};

}  // namespace ascemu
