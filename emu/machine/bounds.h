#pragma once

#include <optional>

#include "emu/base/finding.h"
#include "emu/machine/machine.h"

namespace ascemu {

struct Overrun {
  // Its parties are the places where the memory was allocated and freed; the caller puts the access first.
  Finding finding;
  // Executing the access would leave the emulated memory.
  bool fatal = true;
};

// Explains an access that is not wholly inside its memory or GM allocation. A strided access may hop between
// allocations, and is then no overrun.
std::optional<Overrun> find_overrun(const Access& access, const Machine& machine);

// "argument 'x'", or "the allocation" if no argument of the launch points into it.
std::string name_allocation(const GlobalMemory::Allocation& allocation, const LaunchInfo& launch);

}  // namespace ascemu
