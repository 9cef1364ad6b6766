#pragma once

#include <array>
#include <vector>

#include "emu/execute/regs/function_run.h"

namespace ascemu {

// Runs issued functions. A kernel calls the same few on the same buffers over and over, and working out what one
// touches costs several times more than computing it, so the last runs are kept and only their values computed again.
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
  struct Kept {
    // Null if nothing is kept here.
    const Generation* generation = nullptr;
    std::vector<std::byte> payload;
    Footprint touched;
    FunctionRun run;
  };

  std::array<Kept, 16> kept_;
  size_t oldest_ = 0;
  FunctionRun passing_;
};

}  // namespace ascemu
