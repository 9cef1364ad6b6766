#pragma once

#include "emu/issue/auto_sync.h"
#include "emu/issue/iteration.h"
#include "emu/issue/period_finder.h"

namespace ascemu {

// Finds a loop whose iterations issue the same steps on the same on-chip bytes, and keeps one iteration. If that
// iteration and the one before passed without incident, later iterations have the same conflicts under the same
// synchronisation, so their operand rules, auto sync and on-chip checks need not be worked out again.
// docs/architecture.md gives the argument.
class LoopCache {
 public:
  // Auto sync, of the on-chip memories, stays as it was at the start of an iteration while the core is in a loop. A
  // trace needs none.
  explicit LoopCache(AutoSync* auto_sync = nullptr) : auto_sync_(auto_sync) {}

  void begin_block(Core& core);

  // Outside a loop: takes note of a step that has executed at issue, and may enter a loop after it.
  void note(const Decoded& decoded, bool inserted) {
    if (rest_ == 0) return search(decoded, inserted);
    --rest_;
  }
  // Something comes that no iteration can hold. Brings auto sync and the observers up to date if the core was in a
  // loop.
  void interrupt() {
    if (in_loop()) leave();
    restart();
  }

  bool in_loop() const { return iteration_.running(); }
  // The rest are for a core in a loop.
  Iteration& iteration() { return iteration_; }
  // The instruction, decoded, if it is the kernel's next in the loop. That is the iteration's own or `spare`.
  Decoded* match(const Insn& insn, SiteId site, Decoded& spare);

 private:
  static constexpr uint32_t kLeastWindow = 64;
  static constexpr uint32_t kLongestIteration = 4096;

  void restart() {
    // Keeping an iteration has a cost, which a kernel must not pay over and over.
    if (period_ != 0) widen();
    finder_.clear();
    period_ = 0;
    // A wide window passes over short inner loops, in favour of the loop around them.
    patience_ = window_ / 4;
  }
  void widen() { window_ = std::min(4 * window_, 2 * kLongestIteration); }
  void search(const Decoded& decoded, bool inserted);
  void search_wider();
  void give_up_iteration();
  void try_to_enter();
  void leave();
  uint64_t incidents() const;
  bool meets_incident(const Decoded& decoded) const;
  uint64_t state() const;

  Iteration iteration_;
  Core* core_ = nullptr;
  AutoSync* auto_sync_;
  PeriodFinder finder_;
  // The search starts afresh after this many steps, since its first may have come before the loop.
  uint32_t window_ = kLeastWindow;
  // The fewest steps of the search after which a loop may be entered.
  uint32_t patience_ = 0;
  // Steps to let pass before the next search, and how many that was the last time.
  uint32_t rest_ = 0;
  uint32_t last_rest_ = 0;
  // That of the iteration that is being kept, or 0.
  uint32_t period_ = 0;
  uint64_t incidents_at_start_ = 0;
  uint64_t state_at_iteration_ = 0;
};

}  // namespace ascemu
