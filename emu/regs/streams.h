#pragma once

#include <span>
#include <vector>

#include "emu/regs/engine.h"

namespace ascemu::regs {

// Laps of a loop that stream whole registers through lane-wise instructions, and hand nothing on to the next lap. Each
// instruction can then be done for several laps at once. The lap before them and the lap after are left to run as
// usual, which keeps the registers right.
struct Stream {
  // The records of its first lap.
  uint32_t first = 0;
  uint32_t period = 0;
  uint32_t laps = 0;
};

// Of a function that has run with its log, which must not depend on the data. In order.
std::vector<Stream> find_streams(const Engine& engine, std::span<const RegRecord> records);

// Logs nothing.
void run_stream(Engine& engine, std::span<const RegRecord> lap, uint32_t laps);

}  // namespace ascemu::regs
