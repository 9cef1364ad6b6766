#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "isa/base/units.h"

namespace ascemu {

// A kernel that streams through GM would have the host wait for memory during each load, and leave memory idle during
// everything else. This asks for the next tile of each stream a little at a time, between instructions.
class ReadAhead {
 public:
  void note_load(const std::byte* from, size_t bytes) {
    const auto begin = reinterpret_cast<uintptr_t>(from);
    const auto continued = std::ranges::find(streams_, begin, &Stream::expected);
    if (continued == streams_.end()) {
      streams_[oldest_++ % streams_.size()] = {begin + bytes};
      return;
    }
    *continued = {begin + bytes, begin + bytes, begin + 2 * bytes, round_up(bytes / kSteps + 1, kCacheLineBytes)};
    busy_ = true;
  }

  void step() {
    if (!busy_) return;
    busy_ = false;
    for (Stream& stream : streams_) {
      const uintptr_t stop = std::min(stream.next + stream.step_bytes, stream.end);
      for (; stream.next < stop; stream.next += kCacheLineBytes) {
        __builtin_prefetch(reinterpret_cast<const void*>(stream.next), 0, 2);
      }
      busy_ = busy_ || stream.next < stream.end;
    }
  }

 private:
  // Somewhat fewer than the instructions and markers in a lap of a typical loop.
  static constexpr size_t kSteps = 24;

  struct Stream {
    uintptr_t expected = 0;
    uintptr_t next = 0;
    uintptr_t end = 0;
    size_t step_bytes = 0;
  };

  std::array<Stream, 4> streams_;
  uint32_t oldest_ = 0;
  bool busy_ = false;
};

}  // namespace ascemu
