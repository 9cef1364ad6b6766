#pragma once

#include "emu/base/finding.h"

namespace ascemu {

class Machine;

// One finding for a machine in which no core can go on: each blocked pipe, what it waits for, and the near misses.
// A core that is inside a block with no wait ahead of its scalar unit is taken to be polling.
Finding explain_deadlock(const Machine& machine);

}  // namespace ascemu
