#pragma once

#include "emu/analysis/debug/arrays.h"
#include "emu/analysis/debug/debugger.h"

namespace ascemu::debug {

// An output that the recorded run compared, and found wrong.
struct WrongOutput {
  Region region;
  Expectation expected;
  Expectation::Summary summary;
  Place worst;
  // "y[3] = 0.5, expected 0.25; 12 of 64 elements differ".
  std::string text;
};

// As they are at the end of the last launch. The cursor stays. Throws TraceError.
std::vector<WrongOutput> wrong_outputs(Debugger& debugger);

}  // namespace ascemu::debug
