#pragma once

#include <vector>

#include "emu/check/tally.h"
#include "emu/execute/body.h"
#include "emu/execute/regs/effects.h"

namespace ascemu::regs {
struct ReadyStep;
}

namespace ascemu::check {

// Finds the loads and stores inside one vector function that need a LocalMemBar between them.
class FunctionRaces {
 public:
  explicit FunctionRaces(Tally& tally) : tally_(tally) {}

  void check(const FunctionRun& function, const Step& step, const Core& core);

 private:
  // The newest access to some bytes of a block. Effects are counted from 1, and so are entries.
  struct Entry {
    uint32_t effect = 0;
    uint32_t bytes = 0;
    uint32_t next = 0;
  };
  struct Block {
    uint32_t loads = 0;
    uint32_t stores = 0;
  };
  // What has happened before a register gets its value: every load up to one effect, and every store up to another.
  struct After {
    uint32_t load = 0;
    uint32_t store = 0;
  };

  void pass_barrier(const RegCode& code);
  void visit(const regs::Touch& touch);
  // Returns those of `bytes` that have an entry.
  uint32_t check_list(uint32_t list, uint32_t bytes, const regs::Touch& touch);
  void remove(uint32_t& list, uint32_t bytes);
  bool ordered(uint32_t earlier) const;
  void report(uint32_t earlier, const regs::Touch& touch);
  const regs::ReadyStep& step_at(uint32_t effect) const;

  Tally& tally_;
  const FunctionRun* function_ = nullptr;
  const Step* step_ = nullptr;
  const Core* core_ = nullptr;
  std::vector<Block> blocks_;
  std::vector<Entry> entries_;
  std::vector<After> registers_;
  // The last barrier from each kind of access to each, and of any kind.
  EnumArray<AccessKind, EnumArray<AccessKind, uint32_t>> barriers_;
  uint32_t last_barrier_ = 0;
  // The effect at hand, what its sources come after, and the last earlier one that it was held against.
  uint32_t effect_ = 0;
  After after_;
  uint32_t judged_ = 0;
  bool found_ = false;
};

}  // namespace ascemu::check
