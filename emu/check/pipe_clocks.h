#pragma once

#include <array>
#include <deque>
#include <functional>
#include <map>

#include "emu/check/clock.h"
#include "emu/check/signal_clocks.h"
#include "emu/machine/core.h"

namespace ascemu::check {

// Happens-before inside one core: for each pipe, what is complete before its next instruction starts.
class PipeClocks {
 public:
  explicit PipeClocks(SignalClocks& signals) : signals_(signals) {}

  void begin_block(const Core& core);
  void issued(const Step& step) {
    if (is_behind_s(step.pipe)) inherit_at_issue(step.pipe, step.deferred ? step.id.index : 0);
  }
  // Takes in what the instruction waits for, and publishes what it signals.
  void execute(const Step& step, const Core& core) {
    if (step.deferred) take_from_issue(step);
    if (step.insn.kind->execute == nullptr) {
      synchronise(step, core);
    } else if (step.pipe == Pipe::M || step.pipe == Pipe::FIX) {
      follow_unit_flags(step);
    }
  }

  // The part of that for each of the commonest steps.
  void set(const SetFlag& flag, uint64_t index) {
    flags_[flag].emplace_back(of(flag.from)).local.complete(flag.from, index);
  }
  void wait(const WaitFlag& flag) {
    std::vector<Clock>& raised = flags_[flag];
    changed(flag.to).join(raised.front());
    take_oldest(raised);
  }
  void barrier(Pipe pipe, uint64_t index) { changed(pipe).local.done[pipe] = index; }

  const Clock& of(Pipe pipe) const { return pipes_[pipe].clock; }
  // What that will be for the next instruction to execute there. `queued_as` is its index if it is queued, or 0.
  Clock of_next(Pipe pipe, uint64_t queued_as) const;
  // Some of what will be complete before a queued instruction starts: that which the flags ahead of it show.
  LocalClock foreseen_for(Pipe pipe, uint64_t index, const Core& core) const;
  // An edge from another core, through a flag or a value in GM.
  void receive(Pipe pipe, const Remote::Ptr& remote) {
    if (remote) changed(pipe).join({remote->of(slot_), remote});
  }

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

  bool is_behind_s(Pipe pipe) const { return pipe != Pipe::S && pipes_[pipe].scalar_version != scalar_version_; }
  // `queued_as` is the index of an instruction that does not execute at once, or 0.
  void inherit_at_issue(Pipe pipe, uint64_t queued_as = 0);
  void take_from_issue(const Step& step);
  void synchronise(const Step& step, const Core& core);
  void follow_unit_flags(const Step& step);
  Clock after_completion(const Step& step) const;
  Clock& changed(Pipe pipe) {
    scalar_version_ += pipe == Pipe::S ? 1 : 0;
    return pipes_[pipe].clock;
  }

  SignalClocks& signals_;
  CoreSlot slot_ = 0;
  uint64_t scalar_version_ = 0;
  EnumArray<Pipe, PipeState> pipes_;
  FlagArray<std::vector<Clock>> flags_;
  std::array<Released, kMutexIds> mutexes_;
  std::map<uint64_t, Clock> unit_flips_;
};

}  // namespace ascemu::check
