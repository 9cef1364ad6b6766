#include "emu/check/signal_clocks.h"

namespace ascemu::check {

void SignalClocks::send(StepId set, Remote::Ptr clock, size_t receivers) {
  const std::lock_guard lock(mutex_);
  sent_[set] = {std::move(clock), receivers};
}

Remote::Ptr SignalClocks::receive(std::span<const StepId> sets) {
  const std::lock_guard lock(mutex_);
  // The first receiver folds the others' clocks into the first set's, and the rest share its work.
  Sent& first = sent_[sets.front()];
  for (const StepId& set : sets.subspan(1)) {
    const auto other = sent_.extract(set);
    if (other.empty()) break;
    first.clock = Remote::join(first.clock, other.mapped().clock);
  }
  Remote::Ptr clock = first.clock;
  if (first.receivers-- <= 1) sent_.erase(sets.front());
  return clock;
}

}  // namespace ascemu::check
