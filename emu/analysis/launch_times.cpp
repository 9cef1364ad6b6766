#include "emu/analysis/launch_times.h"

#include <fmt/core.h>

namespace ascemu {

void time_launches(const Trace& trace, const PlayOptions& options, const LaunchFilter& filter, Timer::Keep keep,
                   const std::function<void(const LaunchTiming&, uint32_t number)>& take) {
  const std::span<const LaunchRecord> launches = trace.launches();
  Player player(trace, options);
  Timer timer;
  player.machine().observe(timer);
  for (size_t i = 0; i < launches.size(); ++i) {
    const LaunchRecord& launch = launches[i];
    const bool wanted = filter.passes(launch.info.kernel, launch.number);
    const uint64_t end = i + 1 < launches.size() ? launches[i + 1].first_event : trace.events();
    const bool keeps_steps = wanted && keep == Timer::Keep::Steps;
    if (keeps_steps && end - launch.first_event > options.memory_limit / (2 * sizeof(StepTime))) {
      throw TraceError(fmt::format("the timeline of launch {} needs more memory than the limit of {} MiB",
                                   launch.number, options.memory_limit >> 20));
    }
    timer.keep(keeps_steps ? Timer::Keep::Steps : Timer::Keep::Totals);
    player.play_to(end);
    if (player.diverged()) throw TraceError("this ascemu does not follow the recorded run; see `ascemu replay`");
    if (player.done()) player.end_open_launch();
    if (timer.launches().size() != 1) refuse_corrupt(fmt::format("launch {} lacks its events", launch.number));
    if (wanted) take(timer.launches().front(), launch.number);
    timer.launches().clear();
  }
}

}  // namespace ascemu
