#pragma once

#include <array>
#include <unordered_map>

#include "emu/execute/regs/kept_function.h"

namespace ascemu {

// Runs issued functions. A kernel calls the same few over and over, and working out what one touches costs several
// times more than computing it, so a form that comes again is kept, and only its values are computed from then on.
class FunctionCache {
 public:
  struct Outcome {
    // Valid until the next call.
    const FunctionRun& run;
    bool passed;
  };

  // As FunctionRun::run.
  Outcome run(const Insn& insn, const LocalMemory& memory, Footprint& touched);

 private:
  struct Entry {
    explicit Entry(regs::StagedMemory& memory) : function(memory) {}

    KeptFunction function;
    // After a repeat that was in vain, so many calls run with their log, and twice as many after the next.
    uint32_t rest = 0;
    uint32_t last_rest = 0;
    // The same, but only for calls that the kept log does not describe.
    uint32_t log_wanted = 0;
  };

  Outcome run_with_log(const Insn& insn, const LocalMemory& memory, Footprint& touched) {
    return {passing_, passing_.run(insn, memory, touched)};
  }
  Outcome run_and_keep(uint64_t form, const Insn& insn, const LocalMemory& memory, Footprint& touched);
  const FunctionRun& log_afresh(Entry& entry);

  regs::StagedMemory staged_;
  FunctionRun passing_{staged_};
  // By the hash of their form.
  std::unordered_multimap<uint64_t, Entry> kept_;
  size_t kept_records_ = 0;
  // Forms that have run once.
  std::array<uint64_t, 1024> seen_{};
  // The latest call.
  Insn insn_;
  const LocalMemory* memory_ = nullptr;
};

}  // namespace ascemu
