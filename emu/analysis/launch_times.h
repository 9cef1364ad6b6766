#pragma once

#include <functional>

#include "emu/analysis/player.h"
#include "emu/timing/timer.h"
#include "emu/trace/launch_filter.h"

namespace ascemu {

// Plays a trace through the timing pass, and hands over each launch that passes the filter, with its number in the run.
// Only one launch is in memory at a time. Throws TraceError.
void time_launches(const Trace& trace, const PlayOptions& options, const LaunchFilter& filter, Timer::Keep keep,
                   const std::function<void(const LaunchTiming&, uint32_t number)>& take);

}  // namespace ascemu
