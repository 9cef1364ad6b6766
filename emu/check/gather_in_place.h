#pragma once

#include "emu/check/tally.h"
#include "isa/model/insn/reorder/gather.h"

namespace ascemu::check {

// Gather may not work in place. Shipping kernels do so within each repeat, which reads before it writes, so only a
// repeat that reads the result of an earlier one is reported. Call it just before the instruction executes.
void check_gather_in_place(const VGather& gather, const Step& step, const Core& core, Tally& tally);

}  // namespace ascemu::check
