#pragma once

#include "emu/base/finding.h"
#include "emu/machine/machine.h"

namespace ascemu {

struct Overrun {
  // Its parties are the places where the memory was allocated and freed; the caller puts the access first.
  Finding finding;
  // Executing the access would leave the emulated memory.
  bool fatal = true;
};

// Whether an access to GM lies in one allocation, which is the one that its pointer came from.
inline bool stays_in_allocation(const Access& access, const GlobalMemory& gm) {
  if (!gm.holds(access.begin(), access.span)) return false;
  const GlobalMemory::Allocation* origin = gm.live_at(origin_granule_start(access.at));
  return origin == nullptr || origin == gm.live_at(access.begin());
}

// For an access that does not, or that leaves its on-chip memory.
Overrun explain_overrun(const Access& access, const Machine& machine, CoreKind core);

// For an access to GM that goes past `end`. Empty if nothing points to one cause.
std::string overrun_advice(const Access& access, int64_t end, CoreKind core);

// "argument 'x'", or `nameless` if no argument of the launch points into it.
std::string name_allocation(const GlobalMemory::Allocation& allocation, const LaunchInfo& launch,
                            const char* nameless = "the allocation");

}  // namespace ascemu
