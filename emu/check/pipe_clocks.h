#pragma once

#include <array>
#include <deque>
#include <map>

#include "emu/check/clock.h"
#include "emu/check/signal_clocks.h"
#include "emu/core/core.h"

namespace ascemu::check {

// Happens-before inside one core: for each pipe, what is complete before its next instruction starts.
class PipeClocks {
 public:
  explicit PipeClocks(SignalClocks& signals) : signals_(signals) {}

  void begin_block(const Core& core);
  void issued(const Step& step) {
    if (step.pipe != Pipe::S && pipes_[step.pipe].scalar_version != scalar_version_) inherit_at_issue(step);
  }
  // Takes in what the instruction waits for, and publishes what it signals.
  void execute(const Step& step, const Core& core);

  const Clock& of(Pipe pipe) const { return pipes_[pipe].clock; }
  // An edge from another core, through a flag or a value in GM.
  void receive(Pipe pipe, const Remote::Ptr& remote);

 private:
  struct PipeState {
    Clock clock;
    uint64_t scalar_version = 0;
    // What S knew when it issued instructions that are still queued, by their index.
    std::deque<std::pair<uint64_t, Clock>> from_issue;
  };

  // What the releases of a mutex have published.
  struct Released {
    Clock all;
    // Without the last sections of `last_pipe`, which the mutex does not order against that pipe's next.
    Clock by_others;
    Pipe last_pipe = Pipe::S;
  };

  void inherit_at_issue(const Step& step);
  void synchronise(const Step& step, const Core& core);
  void follow_unit_flags(const Step& step);
  Clock after_completion(const Step& step) const;
  Clock& changed(Pipe pipe);

  SignalClocks& signals_;
  CoreSlot slot_ = 0;
  uint64_t scalar_version_ = 0;
  EnumArray<Pipe, PipeState> pipes_;
  FlagArray<std::vector<Clock>> flags_;
  std::array<Released, kMutexIds> mutexes_;
  std::map<uint64_t, Clock> unit_flips_;
};

}  // namespace ascemu::check
