#include <algorithm>

#include "emu/execute/simt/phase_run.h"
#include "emu/timing/body_cost.h"
#include "isa/model/chip/simt_timing.h"

namespace ascemu {

// Other warps run while one waits, so a phase takes as long as the busier of arithmetic and memory.
double body_cycles(const PhaseRun& phase, const Generation& /*generation*/) {
  const PhaseLog& log = phase.log();
  const SimtTiming& table = kSimtTiming;
  double memory = 0;
  log.for_each_group([&](const PhaseLog::Group& group) {
    for (const SimtRow& row : group.rows) {
      const SimtSite& site = log.sites[row.site];
      if (site.is_atomic()) {
        memory += group.threads * (site.space() == Space::GM ? table.gm_atomic : table.ub_atomic);
        continue;
      }
      // Each thread has its share of its warp's first line, and pays for one that the thread before did not touch.
      double lines = site.bytes != 0 ? 1.0 * group.threads / kWarpThreads : 0;
      for (uint32_t i = 1; i < group.threads; ++i) {
        const bool moves = log.offset_in(row, i) / table.line_bytes != log.offset_in(row, i - 1) / table.line_bytes;
        lines += moves && (group.first_thread + i) % kWarpThreads != 0 ? 1 : 0;
      }
      memory += lines * table.line;
    }
  });
  const double lanes = std::min(log.phase.threads(), kWarpThreads);
  return table.phase +
         std::max(memory, static_cast<double>(log.phase.operations) / lanes / table.warp_operations_per_cycle);
}

}  // namespace ascemu
