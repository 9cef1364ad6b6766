#pragma once

#include <vector>

#include "emu/check/tally.h"
#include "emu/execute/simt/phase_log.h"

namespace ascemu::check {

// Whether all threads of a block come to each barrier, and to the same one.
class BarrierCheck {
 public:
  explicit BarrierCheck(Tally& tally) : tally_(tally) {}

  void begin_block() { arrivals_.clear(); }
  void check(const PhaseLog& log, const Step& step, const Core& core);

 private:
  struct Arrivals {
    Mention where;
    uint32_t first_thread = 0;
    uint32_t threads = 0;
  };

  Tally& tally_;
  // Since the last barrier, by site.
  std::vector<Arrivals> arrivals_;
};

}  // namespace ascemu::check
