#pragma once

#include <algorithm>

#include "emu/issue/fiber.h"
#include "emu/machine/observer.h"

namespace ascemu {

// The fiber on which a core runs its kernel, a slice at a time, and the reason for which it last paused.
class CoreThread {
 public:
  enum class State : uint8_t {
    Runnable,
    // Its next step must not run beside other cores.
    WantsTurn,
    // The same, and that step is a read that may be a poll. See PollTrials.
    WantsTrial,
    // Only a signal from another core can help it.
    Blocked,
    // Only a change in GM can help it.
    Polling,
    Done,
    Faulted,
  };

  // Long enough that a core's memories stay in the host's cache, short enough to bound the checker's logs.
  static constexpr int32_t kSliceInstructions = 4096;

  State state() const { return state_; }
  const Fiber& fiber() const { return fiber_; }

  // From outside.
  void start(std::function<void()> body) {
    state_ = State::Runnable;
    fiber_.start([this, body = std::move(body)] {
      body();
      state_ = State::Done;
    });
  }
  void run_slice(bool has_turn) {
    has_turn_ = has_turn;
    budget_ = kSliceInstructions;
    fiber_.resume();
  }
  void abandon() { fiber_.abandon(); }

  // From inside.
  bool has_turn() const { return has_turn_; }
  bool slice_is_over() const { return budget_ <= 0; }
  void count_instruction(int32_t weight = 1) { budget_ -= weight; }
  void pause(State state) {
    state_ = state;
    fiber_.pause();
    state_ = State::Runnable;
  }
  [[noreturn]] void halt() {
    pause(State::Faulted);
    __builtin_unreachable();
  }
  // Before a step executes: gets the turn if it needs that, or gives up one that is no longer of use.
  void take_turn_for(const Footprint& touched) {
    if (try_turn_for(touched)) return;
    const bool needed = std::ranges::any_of(touched, takes_turn);
    pause(needed ? State::WantsTurn : State::Runnable);
    turn_credit_ = needed ? kTurnCreditBytes : -1;
  }
  // The same, but it returns false and does nothing if that takes a pause.
  bool try_turn_for(const Footprint& touched) {
    // Other work is better done beside other cores, but a dense run of small stores should not take a round each.
    int64_t credit = turn_credit_;
    for (const Access& access : touched) {
      if (takes_turn(access)) {
        if (has_turn_) turn_credit_ = kTurnCreditBytes;
        return has_turn_;
      }
      credit -= kCacheLineBytes + access.total_bytes();
    }
    if (!has_turn_) return true;
    if (credit >= 0) turn_credit_ = credit;
    return credit >= 0;
  }

 private:
  static constexpr int64_t kTurnCreditBytes = 16384;

  State state_ = State::Done;
  // Instructions left in this slice.
  int32_t budget_ = 0;
  bool has_turn_ = false;
  // Bytes of other work for which the turn is still kept.
  int64_t turn_credit_ = 0;
  Fiber fiber_;
};

}  // namespace ascemu
