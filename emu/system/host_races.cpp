#include "emu/system/host_races.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace ascemu {
namespace {

const char* verb_of(const HostAccess& access) {
  if (access.frees) return "frees";
  return access.use == Use::Read ? "reads" : access.use == Use::Write ? "writes" : "updates";
}

std::string advice_for(const HostWork& work) {
  if (!work.on_stream) return "call aclrtSynchronizeStream on the stream of @1 before @0";
  return "put both on one stream, or call aclrtRecordEvent after @1 and aclrtStreamWaitEvent before @0";
}

}  // namespace

void HostRaces::check(const HostWork& work, std::vector<HostAccess> accesses) {
  const HostClock& clock = clocks_.of(work.epoch.timeline);
  for (const auto& [timeline, history] : histories_) {
    if (clock.covers({timeline, history.last_tick})) continue;
    Conflict latest;
    for (const HostAccess& access : accesses) find_latest(history, clock.of(timeline), access, latest);
    if (latest.past != nullptr) report_race(work, latest);
  }
  remember(work, std::move(accesses));
}

// Waiting for the latest also orders those before it.
void HostRaces::find_latest(const History& history, uint64_t after, const HostAccess& access, Conflict& latest) {
  const auto found = history.by_allocation.find(key_of(access));
  if (found == history.by_allocation.end()) return;
  const RangeSet::Range hull = access.bytes.hull();
  for (const auto& [widest, all] : found->second) {
    for (auto next = all.upper_bound(hull.begin - widest); next != all.end() && next->first < hull.end; ++next) {
      const Past& past = next->second;
      if (past.work->epoch.tick <= (latest.past != nullptr ? latest.past->work->epoch.tick : after)) continue;
      if ((past.access.use == access.use && access.use != Use::Write) || !past.hull.meets(hull)) continue;
      if (const auto bytes = access.bytes.first_shared_with(past.access.bytes)) latest = {&past, &access, *bytes};
    }
  }
}

void HostRaces::remember(const HostWork& work, std::vector<HostAccess> accesses) {
  if (accesses.size() == 1 && accesses[0].frees) {
    for (auto& [timeline, history] : histories_) history.by_allocation.erase(key_of(accesses[0]));
    return;
  }
  if (clocks_.all_threads_know(work.epoch)) return;
  History& history = histories_[work.epoch.timeline];
  history.last_tick = work.epoch.tick;
  const auto shared = std::make_shared<const HostWork>(work);
  for (HostAccess& access : accesses) {
    const RangeSet::Range hull = access.bytes.hull();
    const auto width = static_cast<int64_t>(std::bit_ceil<uint64_t>(hull.end - hull.begin));
    OfOneWidth& all = history.by_allocation[key_of(access)][width];
    // A loop repeats itself soon or never, and a search of all would be quadratic.
    constexpr int kMostTries = 16;
    auto equal = all.upper_bound(hull.begin);
    for (int tries = 0; tries < kMostTries && equal != all.begin(); ++tries) {
      --equal;
      if (equal->first != hull.begin) break;
      if (equal->second.access.use != access.use || equal->second.access.bytes != access.bytes) continue;
      all.erase(equal);
      break;
    }
    all.emplace(hull.begin, Past{shared, std::move(access), hull});
  }
}

void HostRaces::forget_what_all_know() {
  std::erase_if(histories_,
                [this](const auto& it) { return clocks_.all_threads_know({it.first, it.second.last_tick}); });
}

void HostRaces::report_race(const HostWork& work, const Conflict& conflict) {
  const HostAccess& access = *conflict.access;
  const HostWork& earlier = *conflict.past->work;
  const HostAccess& past = conflict.past->access;
  const std::string unnamed = access.in_gm ? "an allocation in GM" : "pinned host memory";
  const std::string& name = !access.name.empty() ? access.name : !past.name.empty() ? past.name : unnamed;
  const std::string what = access.frees ? name
                                        : fmt::format("bytes {}..{} of {}", conflict.bytes.begin - access.allocation,
                                                      conflict.bytes.end - access.allocation, name);
  Finding finding{.kind = FindingKind::Race,
                  .message = literal(fmt::format("{} {} {}, which {} {}", work.name, verb_of(access), what,
                                                 earlier.name, verb_of(past))),
                  .parties = {{work.site}, {earlier.site, fmt::format("{} is issued here", earlier.name)}}};
  if (access.in_gm) finding.bytes = ByteRange{Space::GM, conflict.bytes.begin, conflict.bytes.end};
  if (clocks_.waited().covers(earlier.epoch)) {
    finding.severity = Severity::Note;
    finding.message += " at @1, and only another host thread has waited for that";
    finding.fix = "make sure that this thread waits for the other; ascemu does not see how host threads synchronise";
  } else {
    finding.message += work.on_stream ? " at @1 on another stream, and nothing orders the two"
                                      : " at @1, and nothing has waited for that";
    finding.fix = advice_for(work);
  }
  findings_.add(std::move(finding));
}

void HostRaces::check_launch(const HostWork& work, std::optional<SiteId> barrier) {
  const auto may_be_running = [&](const HostWork& other) {
    return !clocks_.of(work.epoch.timeline).covers(other.epoch) && !clocks_.waited().covers(other.epoch);
  };
  for (const auto& [timeline, other] : histories_) {
    if (barrier && other.last_launch && may_be_running(*other.last_launch)) {
      report_barrier(work, *barrier, *other.last_launch);
    } else if (other.last_barrier && may_be_running(other.last_barrier->first)) {
      report_barrier(other.last_barrier->first, other.last_barrier->second, work);
    }
  }
  History& history = histories_[work.epoch.timeline];
  history.last_tick = work.epoch.tick;
  history.last_launch = work;
  if (barrier) history.last_barrier = {work, *barrier};
}

void HostRaces::report_barrier(const HostWork& launch, SiteId barrier, const HostWork& other) {
  findings_.add({FindingKind::Deadlock,
                 Severity::Warning,
                 fmt::format("{} waits for all of its cores without batch mode, and {} can run beside it and hold "
                             "some of them",
                             literal(launch.name), literal(other.name)),
                 "mark the kernel __schedmode__(1), or order the launches at @1 and @2",
                 {{barrier}, {launch.site, "launched here"}, {other.site, "launched here on another stream"}}});
}

}  // namespace ascemu
