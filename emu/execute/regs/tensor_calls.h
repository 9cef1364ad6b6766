#pragma once

#include <optional>

#include "emu/execute/lanes/kernel.h"
#include "isa/model/insn/reg/function.h"
#include "isa/model/insn/vector/compare.h"
#include "isa/model/insn/vector/lanewise.h"

// On a chip with vector registers, a call of the tensor API computes as the register instructions behind it do.

namespace ascemu::regs {

struct TensorCall {
  RegCode code;
  uint64_t ctrl = 0;
  bool scalar_first = false;
  // The old dst is a factor, and the second source the addend.
  bool scales_dst = false;
  // Applied to the result: Relu, or Div for its reciprocal.
  std::optional<RegOp> then;
};

// Nothing where the kernels of the other chips give the same result.
std::optional<TensorCall> tensor_call_of(const LaneWise& insn);
TensorCall tensor_call_of(const LaneCompare& insn);

// The kernel for `args.call`.
void run_tensor_call(const KernelArgs& args);

}  // namespace ascemu::regs
