#pragma once

#include "emu/analysis/debug/debugger.h"

namespace ascemu::debug {

struct Stop {
  Ordinal at = 0;
  // An index into the breakpoints.
  size_t breakpoint = 0;
  // Why its condition could not be judged there; empty if it could.
  std::string problem;
};

// The next hit that meets its breakpoint's core, condition and count. The cursor stays.
std::optional<Stop> next_stop(Debugger& debugger, std::span<const Breakpoint> breakpoints, Ordinal from,
                              Direction direction);

// Reads "[on CORE] [from COUNT] [if CONDITION]", as `filter_text` writes it; a bare condition will do. Throws
// std::invalid_argument.
void parse_filter(const Launch& launch, std::string_view text, LineBreak& breakpoint);

}  // namespace ascemu::debug
