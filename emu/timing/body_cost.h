#pragma once

#include "emu/execute/body.h"

namespace ascemu {

// The cycles that a body takes on its pipe, apart from its traffic to GM.
double body_cycles(const FunctionRun& function, const Generation& generation);
double body_cycles(const PhaseRun& phase, const Generation& generation);

}  // namespace ascemu
