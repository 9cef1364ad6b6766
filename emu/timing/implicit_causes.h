#pragma once

#include <vector>

#include "emu/machine/observer.h"
#include "emu/timing/records.h"

// Two ways in which a step waits for another with no wait instruction. Both add to `causes`, and mark `work`.

namespace ascemu {

// Mmad and Fixpipe hand the blocks of L0C to one another. One for each core.
class UnitFlagCauses {
 public:
  void note(const Step& step, WorkRecord& work, std::vector<StepId>& causes);

 private:
  // By block: the index of the last step that filled it, and of the last that emptied it.
  std::vector<uint64_t> filled_by_;
  std::vector<uint64_t> emptied_by_;
  Footprint blocks_;
};

// A core that reads a flag in GM goes on only after the core that wrote it. One for all cores: it changes only in steps
// that take turns.
class GmFlagCauses {
 public:
  void note(const Step& step, WorkRecord& work, std::vector<StepId>& causes);

 private:
  struct Written {
    int64_t begin = 0;
    int64_t end = 0;
    StepId by;
  };

  Written& entry_of(int64_t block);

  // The last small write to each block, until another block takes its place.
  std::vector<Written> written_;
};

}  // namespace ascemu
