#pragma once

#include "emu/execute/context.h"
#include "isa/model/insn/reorder/reduce.h"

namespace ascemu {

// For whole repeats only.
void reduce_integers(const VReduce& insn, ExecContext& context);

}  // namespace ascemu
