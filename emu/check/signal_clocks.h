#pragma once

#include <map>
#include <mutex>
#include <span>

#include "emu/check/clock.h"

namespace ascemu::check {

// The clocks that cross-core flags carry. Used by all cores at once.
class SignalClocks {
 public:
  void clear() { sent_.clear(); }
  void send(StepId set, Remote::Ptr clock, size_t receivers);
  // The join of the clocks of the sets that released one wait.
  Remote::Ptr receive(std::span<const StepId> sets);

 private:
  struct Sent {
    Remote::Ptr clock;
    size_t receivers = 0;
  };

  std::mutex mutex_;
  std::map<StepId, Sent> sent_;
};

}  // namespace ascemu::check
