#pragma once

#include <optional>

#include "isa/model/insn/vector/lanes.h"

namespace ascemu {

// The operands of an instruction in which each lane stands alone.
struct LaneLayout {
  Lanes lanes;
  LaneOperand dst;
  std::optional<LaneOperand> src0;
  std::optional<LaneOperand> src1;
  // The old value of dst, or the bits of a selection.
  std::optional<LaneOperand> src2;

  // Warns of repeats that overwrite each other, and of sources that overlap dst in a way that the card does not
  // support. With `may_accumulate`, a repeat may read through src1 what an earlier one wrote, if either stands still.
  void check_overlaps(Rules& rules, bool may_accumulate) const;
};

}  // namespace ascemu
