#pragma once

#include "emu/machine/observer.h"
#include "isa/model/chip/timing.h"

namespace ascemu {

// The cycles for which a step holds the vector pipe, bank conflicts included.
double vector_cycles(const Step& step, const VectorTiming& table, double latency);
// The part of that which operands in other banks would save.
double bank_conflict_cycles(const Step& step, const VectorTiming& table);

}  // namespace ascemu
