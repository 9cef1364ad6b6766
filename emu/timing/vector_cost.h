#pragma once

#include "emu/machine/observer.h"
#include "isa/model/chip/timing.h"

namespace ascemu {

// The cycles for which a step holds the vector pipe, bank conflicts included.
double vector_cycles(const Step& step, const VectorTiming& table, double latency);

}  // namespace ascemu
