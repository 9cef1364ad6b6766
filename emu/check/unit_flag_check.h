#pragma once

#include "emu/check/tally.h"
#include "emu/machine/unit_flags.h"

namespace ascemu::check {

// Blocks of L0C that a kernel leaves full.
class UnitFlagCheck {
 public:
  explicit UnitFlagCheck(Tally& tally) : tally_(tally) {}

  void begin_block() { flags_.reset(); }
  // For a step of M or FIX.
  void execute(const Step& step);
  void end_block(const Core& core);

 private:
  Tally& tally_;
  UnitFlags flags_;
  Mention last_fill_;
};

}  // namespace ascemu::check
