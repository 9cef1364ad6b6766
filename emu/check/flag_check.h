#pragma once

#include <optional>

#include "emu/check/clock.h"
#include "emu/check/tally.h"
#include "isa/model/insn/marker.h"

namespace ascemu::check {

// Misuse of one core's event flags and cross-core counters.
class FlagCheck {
 public:
  // The last wait of a pipe for another, and the set that it consumed.
  struct Handover {
    Mention set;
    Mention wait;
  };

  explicit FlagCheck(Tally& tally) : tally_(tally) {}

  void begin_launch();
  void begin_block();
  // Double sets are judged in program order: a queue reuses an id as soon as its wait has been issued.
  void issued(const Step& step, const Core& core);
  // The part of that for each kind of flag step.
  void set(const SetFlag& flag, const Step& step, const Core& core) {
    State& state = flags_[flag];
    ++state.sets;
    if (++state.balance > 1) return report_second_set(flag, state, step, core);
    state.oldest_set = Mention::of(step);
  }
  void wait(const WaitFlag& flag, const Step& step) {
    State& state = flags_[flag];
    if (--state.balance >= 0 && flag.author != SyncAuthor::AutoSync)
      handovers_[flag.from][flag.to] = {state.oldest_set, Mention::of(step)};
  }
  // A cross-core wait has executed. `signalled` is what happens before the sets that released it.
  void cross_waited(const CrossWait& wait, const Step& step, const Core& core, const Clock& signalled);
  void end_block(const Core& core);
  void end_launch(const Core& core);

  // An id that a new flag pair could use here.
  int32_t free_id(Pipe from, Pipe to) const;
  const Handover& last_handover(Pipe from, Pipe to) const { return handovers_[from][to]; }
  // Who holds the ids of this event.
  std::vector<Party> holders_of(const EventIdCall& call, const Core& core) const;

 private:
  struct State {
    // Sets issued minus waits issued.
    int64_t balance = 0;
    uint64_t sets = 0;
    Mention oldest_set;
    std::optional<Mention> reserved;
    bool reported = false;
  };

  void report_second_set(const SetFlag& flag, State& state, const Step& step, const Core& core);

  Tally& tally_;
  FlagArray<State> flags_;
  EnumArray<Pipe, EnumArray<Pipe, Handover>> handovers_;
  // The last waits on each counter, as many as it can hold.
  std::array<std::vector<Mention>, kCrossCoreCounters> cross_waits_;
};

}  // namespace ascemu::check
