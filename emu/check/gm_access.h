#pragma once

#include <memory>
#include <optional>

#include "emu/check/clock.h"
#include "emu/check/tally.h"

namespace ascemu::check {

// One core's view of the others at some point: which of their accesses happen before it.
struct Viewpoint {
  CoreSlot core = 0;
  // The blocks that ran on this core earlier could as well have run beside this one.
  uint64_t block_start = 0;
  const Clock& clock;

  bool is_own(CoreSlot other, uint64_t index) const { return other == core && index > block_start; }
  const LocalClock& progress_of(CoreSlot other, uint64_t index) const {
    return is_own(other, index) ? clock.local : clock.of_other(other);
  }
};

// An access to GM, as its core logs it and as it is checked when the round ends.
struct GmAccess {
  const Access& access;
  Mention where;
  uint32_t block = 0;
  uint64_t block_start = 0;
  const Clock& clock;
  // For an access through a cache: the clock when its line was last fetched.
  const Clock* fetched = nullptr;
  // A store that is the first to its line since then.
  bool dirties_line = false;
  // A copy of nothing but zeros.
  bool zeros = false;
};

}  // namespace ascemu::check
