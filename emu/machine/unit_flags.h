#pragma once

#include <vector>

#include "emu/execute/insn.h"

namespace ascemu {

// The full/empty bits of L0C, with which Mmad and Fixpipe wait for each other block by block.
class UnitFlags {
 public:
  void reset() { blocks_.clear(); }

  static bool used_by(const Insn& insn);
  // Whether the instruction inverts the bits that it has waited for.
  static bool flips(const Insn& insn);
  // True for an instruction that does not use them.
  bool allow(const Insn& insn) const;
  // Executes the instruction's part. Returns the index of the last instruction whose flip it waited for, or 0.
  uint64_t pass(const Insn& insn, uint64_t index);

 private:
  struct Block {
    bool full = false;
    uint64_t flipped_by = 0;
  };

  std::vector<Block> blocks_;
};

}  // namespace ascemu
