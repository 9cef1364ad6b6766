#pragma once

#include "emu/core/unit.h"
#include "isa/insn/reorder/reduce.h"

namespace ascemu {

// For whole repeats only.
void reduce_integers(const VReduce& insn, Unit& unit);

}  // namespace ascemu
