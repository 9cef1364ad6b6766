#pragma once

#include <unordered_map>

#include "emu/issue/runner.h"

namespace ascemu {

// Tells a poll from a read that races. A read that sees another core's unordered write is a poll only if the kernel
// would have kept reading for as long as it saw the old value. A trial finds out, by letting the core go on alone with
// that value in GM. It runs in a forked copy of the process, so it leaves no mark on the real run.
class PollTrials {
 public:
  explicit PollTrials(Machine& machine) : machine_(machine) {}

  void begin_launch() { sites_.clear(); }
  // For a runner that wants a trial, while no other core runs.
  PollVerdict judge(Runner& runner);

 private:
  struct Record {
    uint64_t doubts = 0;
    Reread verdict = Reread::Never;
  };

  Reread try_old_values(Runner& runner, std::vector<OldBytes> contents);
  int64_t find_unawaited(Runner& runner, std::span<const OldBytes> contents);
  Reread try_with(Runner& runner, std::span<const OldBytes> contents);

  Machine& machine_;
  std::unordered_map<SiteId, Record> sites_;
};

}  // namespace ascemu
