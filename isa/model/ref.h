#pragma once

#include "isa/model/units.h"

namespace ascemu {

// Where an operand starts, and what is known about the tensor it came from.
struct Ref {
  Space space = Space::GM;
  // Named through a tensor, in a file compiled with auto sync.
  bool auto_sync = false;
  // The kernel asked for this GM tensor not to be kept in L2. Only timing depends on it.
  bool bypass_l2 = false;
  // The on-chip buffer that the tensor lies in; empty for raw pointers. For GM, see gm_origin.h.
  uint32_t buffer_begin = 0;
  uint32_t buffer_end = 0;
  // Bytes from the start of the space.
  int64_t offset = 0;

  constexpr Ref operator+(int64_t bytes) const {
    Ref moved = *this;
    moved.offset = static_cast<int64_t>(static_cast<uint64_t>(offset) + static_cast<uint64_t>(bytes));
    return moved;
  }

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("space", self.space);
    visit("offset", self.offset);
    visit("auto_sync", self.auto_sync);
    visit("bypass_l2", self.bypass_l2);
    visit("buffer_begin", self.buffer_begin);
    visit("buffer_end", self.buffer_end);
  }
};

constexpr Ref raw_ref(Space space, int64_t offset) { return {space, false, false, 0, 0, offset}; }

}  // namespace ascemu
