#pragma once

#include <string>
#include <vector>

#include "emu/timing/timing.h"

namespace ascemu {

ASCEMU_ENUM(Limiter, IdleCores, UnevenCores, CubeAndVectorInTurn, PipesInTurn, FullBarrier, ShortCopies,
            UnalignedCopies, BankConflicts, ScalarCode)

// Something that holds a launch back, and what to try.
struct Advice {
  Limiter limiter;
  // The line to look at; that of the launch if it concerns whole cores.
  SiteId site = 0;
  // The most that mending this alone can save, in cycles.
  double gain = 0;
  std::string text;
};

// The largest gain first. Those of less than a twentieth of the launch are left out.
std::vector<Advice> advice_for(const LaunchTiming& timing);

}  // namespace ascemu
