#pragma once

#include <cstdint>

namespace ascemu::check {

// Who made an access, and when.
struct Stamp {
  // See ThreadOrder. 0 if there was none.
  uint32_t epoch = 0;
  // Among those of the launch.
  uint16_t site = 0;
  uint16_t thread : 14 = 0;
  // A store that is volatile or follows a fence, as one that releases a lock is.
  uint16_t signals : 1 = 0;
  // A store of the very bytes that another thread has stored, with nothing between the two.
  uint16_t agrees : 1 = 0;

  explicit operator bool() const { return epoch != 0; }
};

}  // namespace ascemu::check
