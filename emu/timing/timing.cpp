#include "emu/timing/timing.h"

#include <algorithm>
#include <numeric>

namespace ascemu {

void SiteTraits::add(const SiteTraits& other) {
  bank_conflicts += other.bank_conflicts;
  gm_bytes += other.gm_bytes;
  gm_rows += other.gm_rows;
  unaligned_rows += other.unaligned_rows;
  drains_all = drains_all || other.drains_all;
  waits_across = waits_across || other.waits_across;
  moves_elements = moves_elements || other.moves_elements;
}

uint32_t LaunchTiming::count(CoreKind kind) const {
  return std::count_if(cores.begin(), cores.end(), [kind](const CoreTiming& core) { return core.id.kind == kind; });
}

double LaunchTiming::mean_busy(CoreKind kind, Pipe pipe) const {
  double sum = 0;
  for (const CoreTiming& core : cores) sum += core.id.kind == kind ? core.busy[pipe] : 0;
  return sum / std::max(count(kind), 1U);
}

double LaunchTiming::mean_core_time(CoreKind kind) const {
  double sum = 0;
  for (const CoreTiming& core : cores) sum += core.id.kind == kind ? core.end - core.start : 0;
  return sum / std::max(count(kind), 1U);
}

double LaunchTiming::critical_cycles(CoreKind kind) const {
  return std::accumulate(critical_path[kind].begin(), critical_path[kind].end(), 0.0);
}

double LaunchTiming::launching() const {
  return std::max(cycles - critical_cycles(CoreKind::AIC) - critical_cycles(CoreKind::AIV), 0.0);
}

PipeOfKind LaunchTiming::bottleneck() const {
  PipeOfKind longest{cores.empty() ? CoreKind::AIV : cores.front().id.kind, Pipe::S};
  for (const CoreKind kind : kAll<CoreKind>) {
    for (const Pipe pipe : kAll<Pipe>) {
      if (critical_path[kind][pipe] > critical_path[longest.kind][longest.pipe]) longest = {kind, pipe};
    }
  }
  return longest;
}

}  // namespace ascemu
