#pragma once

#include "emu/execute/lanes/kernel.h"
#include "isa/model/insn/reg/function.h"

namespace ascemu::regs {

// The kernel for a lane-wise instruction whose types the chip accepts. Fills in its types and options in `args`. The
// second source is always an array, even for a scalar. A kernel takes the lanes of at most a pair of registers.
LaneKernel register_kernel(const RegCode& code, uint64_t ctrl, KernelArgs& args);

// Its parts, by the type of the lanes. These two take any number of lanes, and are null for what they lack.
LaneKernel float_lane_kernel(const RegCode& code, const KernelArgs& args);
LaneKernel integer_lane_kernel(RegOp op, const KernelArgs& args);
// `args.scalar` is the Relation, and dst an array of bits.
LaneKernel integer_compare_kernel(DType type);

}  // namespace ascemu::regs
