#pragma once

#include <array>
#include <vector>

#include "emu/issue/auto_sync.h"
#include "emu/machine/core.h"
#include "isa/model/insn/issue.h"
#include "isa/model/insn/scalar.h"

namespace ascemu {

// Opens and closes the ElementRuns of one block.
class ElementRuns {
 public:
  // What a run has done.
  struct Done {
    ScalarAccess access;
    bool stores = false;
    SiteId site = 0;
  };

  explicit ElementRuns(BlockState& block) : block_(block) {}

  void reset();
  bool any_open() const { return !open_.empty(); }
  bool is_open(uint32_t key) const { return block_.runs[key % kElementRuns].end != 0; }
  // Whether the instruction may be issued ahead of what the open runs have done.
  bool may_pass(const Insn& insn) const;

  // `made` is the scalar access that the call with this key, whose run is closed, has just issued. Returns whether the
  // call is walking up a tensor.
  bool note(const Access& made, uint32_t key);
  // Lets such a call go on by itself, as far as `limit`, unless it would need synchronisation on the way.
  void open(const Access& made, SiteId site, uint32_t key, int64_t limit, Core& core, const AutoSync& auto_sync);
  // In the order in which they must be issued. Valid until the next call.
  const std::vector<Done>& close_all();

 private:
  // Opening a run that is then cut short is a loss, so a call has to earn its next one with more elements in a row.
  struct Record {
    uint32_t in_a_row = 0;
    uint32_t needed = 1;
  };
  struct Open {
    uint32_t slot = 0;
    Done done;
  };

  int64_t reached_by(const Open& open) const { return static_cast<uint32_t>(block_.runs[open.slot].next); }

  BlockState& block_;
  std::array<Record, kElementRuns> records_;
  // The one that has got furthest comes first.
  std::vector<Open> open_;
  std::vector<Done> closed_;
  Footprint rest_;
};

}  // namespace ascemu
