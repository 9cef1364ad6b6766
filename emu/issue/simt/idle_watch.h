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

  void reset() {
    if (!logs_.empty()) *this = {};
  }

  // After a phase in which memory did not change and no thread ended.
  Verdict judge(const ThreadLog& log, const ThreadBlock& block, uint32_t accesses) {
    // A loop that counts its tries cannot be proved endless. It is called so after this many loads of the same bytes.
    constexpr uint64_t kMostPolls = uint64_t{1} << 22;
    constexpr uint64_t kMostLoads = uint64_t{1} << 31;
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

}  // namespace ascemu
