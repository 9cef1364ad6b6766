#pragma once

#include "isa/kernel/state.h"

namespace ascemu::mm {

// Tells the pipe that fills some buffers when the pipe that reads them has finished. A ticket stands for all that the
// reader has been given up to its mark; 0 stands for nothing.
class Backlink {
 public:
  using Ticket = uint64_t;

  constexpr Backlink(Pipe reader, Pipe writer) : reader_(reader), writer_(writer) {}

  Ticket next_ticket() const { return marks_ + 1; }

  Ticket mark() {
    if (marks_ - waits_ == kIds) issue(WaitFlag{flag(waits_++)});
    issue(SetFlag{flag(marks_)});
    return ++marks_;
  }

  void await(Ticket ticket) {
    if (ticket > marks_) mark();
    while (waits_ < ticket) issue(WaitFlag{flag(waits_++)});
  }

  void await_marked() { await(marks_); }

 private:
  static constexpr uint64_t kIds = kPrivateEventIds - 1;

  Flag flag(uint64_t number) const {
    return {reader_, writer_, kPrivateEventId + 1 + static_cast<int32_t>(number % kIds), SyncAuthor::Library};
  }

  Pipe reader_;
  Pipe writer_;
  uint64_t marks_ = 0;
  uint64_t waits_ = 0;
};

}  // namespace ascemu::mm
