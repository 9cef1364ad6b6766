#include "emu/check/simt/barrier_check.h"

#include <fmt/core.h>

#include <algorithm>

namespace ascemu::check {

void BarrierCheck::check(const PhaseLog& log, const Step& step, const Core& core) {
  log.for_each_group([&](const PhaseLog::Group& group) {
    // A thread stops at a barrier, so nothing follows one.
    if (group.rows.empty() || log.sites[group.rows.back().site].use != SimtUse::Barrier) return;
    const SiteId site = log.sites[group.rows.back().site].site;
    auto known = std::ranges::find(arrivals_, site, [](const Arrivals& it) { return it.where.site; });
    if (known == arrivals_.end()) known = arrivals_.insert(known, {{site, Pipe::V, step.id.index}, group.first_thread});
    known->first_thread = std::min(known->first_thread, group.first_thread);
    known->threads += group.threads;
  });
  if (log.phase.end == PhaseEnd::Cut || arrivals_.empty()) return;

  std::ranges::sort(arrivals_, {}, &Arrivals::first_thread);
  const auto name = [&log](const Arrivals& it) { return thread_name(it.first_thread, log.phase.block_size); };
  const Arrivals& one = arrivals_.front();
  if (arrivals_.size() > 1) {
    const Arrivals& other = arrivals_[1];
    tally_.add(FindingKind::Deadlock, one.where.site, other.where.site, [&] {
      return Finding{
          .message = fmt::format("{} waits at this barrier, but {} waits at the one at @1", name(one), name(other)),
          .fix = "move the barrier out of the branch, so that all threads of a block come to the same one",
          .parties = {one.where.on(core), other.where.on(core, fmt::format("{} of the {} threads wait here",
                                                                           other.threads, log.phase.threads()))}};
    });
  } else if (one.threads < log.phase.threads()) {
    tally_.add(FindingKind::Deadlock, one.where.site, 0, [&] {
      return Finding{.severity = Severity::Warning,
                     .message = fmt::format("only {} of the {} threads come to this barrier, since the others have "
                                            "returned; the manual says that this hangs, though published kernels do it",
                                            one.threads, log.phase.threads()),
                     .fix = "let a thread that has no work skip the work, and not the barrier",
                     .parties = {one.where.on(core)}};
    });
  }
  arrivals_.clear();
}

}  // namespace ascemu::check
