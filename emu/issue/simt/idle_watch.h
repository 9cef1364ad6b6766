#pragma once

#include <unordered_set>

#include "emu/issue/simt/thread_block.h"

namespace ascemu {

// Watches the phases of a block for threads that wait for memory to change.
class IdleWatch {
 public:
  enum class Verdict : uint8_t {
    Busy,
    // Other cores should get a turn.
    Idle,
    // Nothing but a change in memory can help.
    Stuck,
  };

  // A loop that counts its tries cannot be proved endless. It is called so after this many loads of the same bytes.
  static constexpr uint64_t kMostPolls = uint64_t{1} << 22;
  static constexpr uint64_t kMostLoads = uint64_t{1} << 31;

  void reset() {
    if (!logs_.empty()) *this = {};
  }

  // After a phase in which memory did not change and no thread ended.
  Verdict judge(const ThreadLog& log, const ThreadBlock& block, uint32_t accesses) {
    constexpr uint64_t kPhasesPerTurn = 64;
    if (logs_.insert(log.hash()).second) return Verdict::Busy;
    const bool polls = log.poll_site().has_value();
    repeated_accesses_ += accesses;
    if (!states_.insert(block.hash_state()).second || repeated_accesses_ > (polls ? kMostPolls : kMostLoads))
      return Verdict::Stuck;
    return polls || states_.size() % kPhasesPerTurn == 0 ? Verdict::Idle : Verdict::Busy;
  }

 private:
  std::unordered_set<uint64_t> logs_;
  std::unordered_set<uint64_t> states_;
  uint64_t repeated_accesses_ = 0;
};

// The same for threads that change memory while they wait, as by counting their tries with an atomic.
class BusyWaitWatch {
 public:
  // `watched` is a hash of what the phase has polled, if it only waited.
  IdleWatch::Verdict judge(std::optional<uint64_t> watched, const ThreadLog& log, uint32_t accesses) {
    if (watched != watched_) *this = {};
    watched_ = watched;
    if (!watched) return IdleWatch::Verdict::Busy;
    if (!logs_.insert(log.hash()).second) repeated_accesses_ += accesses;
    return repeated_accesses_ > IdleWatch::kMostPolls ? IdleWatch::Verdict::Stuck : IdleWatch::Verdict::Idle;
  }

 private:
  std::optional<uint64_t> watched_;
  std::unordered_set<uint64_t> logs_;
  uint64_t repeated_accesses_ = 0;
};

}  // namespace ascemu
