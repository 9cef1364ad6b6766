#include "emu/timing/timing.h"

#include <algorithm>

namespace ascemu {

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
