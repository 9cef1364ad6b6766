#pragma once

#include <span>
#include <vector>

#include "emu/execute/regs/engine.h"

namespace ascemu::regs {

// Iterations of a loop that walk whole registers through lane-wise instructions, and hand nothing on to the next
// iteration. Each instruction can then be done for several iterations at once. The iteration before them and the
// iteration after are left to run as usual, which keeps the registers right.
struct Walk {
  // The records of its first iteration.
  uint32_t first = 0;
  uint32_t period = 0;
  uint32_t iterations = 0;
};

// Of a function that has run with its log. In order.
std::vector<Walk> find_walks(const Engine& engine, std::span<const RegRecord> records);

// Logs nothing.
void run_walk(Engine& engine, std::span<const RegRecord> iteration, uint32_t iterations);

}  // namespace ascemu::regs
