#pragma once

#include <map>
#include <string>

#include "emu/check/gm_access.h"
#include "isa/model/insn/variable.h"

namespace ascemu::check {

// Races between blocks on a global variable. A write comes while no other core runs, and a read changes only what its
// own core has on record, so all cores can use this at once.
class VariableRaces {
 public:
  void begin_launch(size_t cores) {
    reads_.assign(cores, {});
    writes_.clear();
  }
  void check(const VariableAccess& access, const Step& step, const Core& core, const Viewpoint& view, Tally& tally);

 private:
  struct Seen {
    uint64_t end = 0;
    Mention where;
    CoreSlot core = 0;
    uint32_t block = 0;
  };
  struct Accesses {
    // The newest that starts at each offset, among those of each size.
    std::map<std::pair<uint64_t, uint64_t>, Seen> newest;
    uint64_t longest = 0;
  };
  using ByName = std::map<std::string, Accesses, std::less<>>;

  // By core slot.
  std::vector<ByName> reads_;
  ByName writes_;
};

}  // namespace ascemu::check
