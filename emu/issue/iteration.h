#pragma once

#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "emu/machine/core.h"

namespace ascemu {

// The steps of one iteration of a loop, decoded, and a core's place among them.
class Iteration {
 public:
  struct Entry {
    // Its kind, if it and the steps inserted before it are all bound.
    const InsnKind* quick_kind = nullptr;
    // The next step that is the kernel's own, from this one on. The others are auto sync's.
    Entry* own = nullptr;
    Entry* following = nullptr;
    // What Core::bind gave for it.
    std::function<void()> effect;
    // A hash of a call stack that is known to be its site.
    uint64_t stack = 0;
    Decoded decoded;
    uint64_t signature = 0;
    // Its operand in GM, if it has just one. This follows the kernel from iteration to iteration, and so does the
    // footprint.
    Ref* gm_operand = nullptr;
    bool inserted = false;
    bool touches_gm = false;
    bool bound = false;
  };

  void clear();
  size_t size() const { return size_; }
  void add(const Decoded& decoded, uint64_t signature, bool inserted);
  // After the last `add`, which must be of a step of the kernel's own. Returns false, and does not start, unless each
  // flag has as many sets as waits, so that no wait of a later iteration can find its flag down.
  bool start(Core& core);
  // Has the core and its observers catch up.
  void stop(const std::function<void(const Decoded&)>& visit_unfinished_iteration);

  bool running() const { return next_ != nullptr; }
  // The rest are for a running iteration.
  Entry& next() const { return *next_; }
  // Issues and executes the next step, which is bound.
  [[gnu::always_inline]] void run_bound() {
    const Entry& entry = *std::exchange(next_, next_->following);
    core_->issue_bound(entry.decoded);
    if (entry.effect) entry.effect();
  }
  // The same for any next step, given as its entry has it or as it has been decoded afresh.
  void run(Decoded& decoded) {
    if (next_->bound && &decoded == &next_->decoded) return run_bound();
    core_->execute(decoded);
    next_ = next_->following;
  }
  uint64_t steps_run() const { return core_->issued() - started_at_; }
  // The kernel's next own step, if the instruction is that, or differs only by a harmless move through GM.
  Decoded* recognise(const Insn& insn, SiteId site);

 private:
  std::span<Entry> entries() { return {entries_.data(), size_}; }
  void link();
  bool flags_balance();
  void bind();

  Entry* next_ = nullptr;
  Core* core_ = nullptr;
  uint64_t started_at_ = 0;
  size_t size_ = 0;
  // Those past `size_` are kept for their memory.
  std::vector<Entry> entries_;
  // The instructions that the entries point at.
  std::vector<uint64_t> words_;
};

}  // namespace ascemu
