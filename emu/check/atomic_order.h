#pragma once

#include <array>
#include <set>

#include "emu/check/clock.h"
#include "emu/check/tally.h"

namespace ascemu::check {

// Floats that one core adds atomically to the same bytes, with nothing to order the sums. Between cores that is what
// atomics are for, but within one a barrier makes the result repeatable.
class AtomicOrder {
 public:
  explicit AtomicOrder(Tally& tally) : tally_(tally) {}

  void begin_block() { added_ = 0; }
  // For an access of Use::Atomic. `known` is the clock of the step's pipe.
  void check(const Access& access, const Step& step, const Core& core, const LocalClock& known);

 private:
  struct Sum {
    Access access;
    Mention where;
  };

  Tally& tally_;
  std::array<Sum, 8> latest_;
  size_t added_ = 0;
  // Each is noted once, since a finding in every iteration would keep its loop from being cleared.
  std::set<SiteId> noted_;
};

}  // namespace ascemu::check
