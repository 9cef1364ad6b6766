#include "emu/check/simt/thread_races.h"

#include <fmt/core.h>

#include "emu/check/race_text.h"
#include "emu/machine/machine.h"

namespace ascemu::check {
namespace {

Plane plane_of(const SimtSite& site) {
  return site.is_atomic() ? Plane::Atomic : site.writes() ? Plane::Store : Plane::Load;
}

bool is_fence(SimtUse use) { return use == SimtUse::Fence || use == SimtUse::BlockFence; }

// The thread may act on what it sees, as a sign that another is done.
bool may_acquire(SimtUse use) {
  return use == SimtUse::Poll || use == SimtUse::VolatileLoad || use == SimtUse::Exchange;
}

}  // namespace

void ThreadRaces::clear() {
  order_.clear();
  sites_.clear();
  known_sites_.clear();
  gm_.clear();
  cores_.clear();
  agreeing_ = {};
}

void ThreadRaces::check_phase(const PhaseLog& log, const Step& step, const Core& core, const Viewpoint& view,
                              Tally& tally) {
  log_ = &log;
  core_ = &core;
  on_core_ = &cores_[core.slot()];
  tally_ = &tally;
  site_numbers_.clear();
  last_shadows_.assign(log.sites.size(), nullptr);
  for (const SimtSite& site : log.sites) {
    const auto [known, is_new] = known_sites_.try_emplace({site.site, site.use, site.op}, sites_.size());
    if (is_new) sites_.push_back(site);
    site_numbers_.push_back(known->second);
  }
  order_.begin_phase(step, core, view, log.phase.block_size);
  choose_loads_to_put_aside(static_cast<const PhaseRun&>(*step.body), step.touched);
  log.for_each_group([this](const PhaseLog::Group& group) { check_group(group); });
  order_.end_phase(log.phase.end);
  if (log.phase.end == PhaseEnd::Function) on_core_->fenced.reset();
  if (log.phase.end != PhaseEnd::Cut) on_core_->ub.reset();
}

ThreadHistory& ThreadRaces::history_at(int64_t offset) {
  const GlobalMemory::Allocation& allocation = *core_->machine().gm().live_at(offset);
  return gm_.try_emplace(allocation.offset, Span{allocation.offset, allocation.end()}, order_).first->second;
}

// Those of each site that keeps to one allocation, if nothing else may have touched that.
void ThreadRaces::choose_loads_to_put_aside(const PhaseRun& run, const Footprint& touched) {
  const std::span<const SimtSite> sites = log_->sites;
  put_aside_in_.assign(sites.size(), nullptr);
  if (std::ranges::any_of(sites, [](const SimtSite& site) { return is_fence(site.use); })) return;
  std::vector<Span> others;
  for (size_t site = 0; site < sites.size(); ++site) {
    if (sites[site].space() != Space::GM || run.accesses_of(site, touched).empty()) continue;
    const auto [begin, end] = run.hull_of(site);
    if (sites[site].use == SimtUse::Load && core_->machine().gm().holds(begin, end - begin)) {
      put_aside_in_[site] = &history_at(begin);
    } else {
      others.push_back({begin, end});
    }
  }
  for (ThreadHistory*& history : put_aside_in_) {
    const auto meets = [history](Span other) { return other.meets(history->bytes()); };
    if (history != nullptr && (!history->has_room() || std::ranges::any_of(others, meets))) history = nullptr;
  }
}

inline ThreadShadow& ThreadRaces::shadow_at(const SimtSite& site, int64_t offset) {
  ThreadShadow*& last = last_shadows_[&site - log_->sites.data()];
  if (last != nullptr && last->covers(offset)) return *last;
  if (site.space() == Space::UB) {
    if (!on_core_->ub) on_core_->ub.emplace(Span{0, core_->memory().size(Space::UB)});
    return *(last = &*on_core_->ub);
  }
  return *(last = &history_at(offset).shadow());
}

bool ThreadRaces::has_plain_stores(const PhaseLog::Group& group) const {
  const auto hull = [&](const SimtRow& row) {
    return Span{row.first, row.first + int64_t{row.stride} * group.threads};
  };
  for (const SimtRow& row : group.rows) {
    const SimtSite& site = log_->sites[row.site];
    if (!site.writes()) continue;
    const auto meets = [&](const SimtRow& other) {
      const SimtSite& its = log_->sites[other.site];
      return its.writes() && its.space() == site.space() && hull(other).meets(hull(row));
    };
    if (!log_->is_dense(row) || std::any_of(group.rows.data(), &row, meets)) return false;
  }
  return true;
}

// Without a fence or a poll in the group, only the order of stores to the same bytes matters. Most rows then need no
// check thread by thread.
void ThreadRaces::check_group(const PhaseLog::Group& group) {
  constexpr uint32_t kFewThreads = 8;
  const bool is_simple = group.threads > kFewThreads && group.rows.size() <= kWarpThreads && on_core_->fenced.none() &&
                         std::ranges::none_of(group.rows, [this](const SimtRow& row) {
                           const SimtUse use = log_->sites[row.site].use;
                           return is_fence(use) || may_acquire(use);
                         });
  // Otherwise a load must also follow its own thread's store, which may have left the same bytes as another's.
  const bool goes_by_rows = is_simple && has_plain_stores(group);
  rows_left_.clear();
  for (uint32_t index = 0; index < group.rows.size(); ++index) {
    const SimtRow& row = group.rows[index];
    const ThreadAccess first = log_->access_in(group, index, 0);
    const SimtSite& site = first.site;
    if (site.stray != 0 || site.use == SimtUse::Barrier) continue;
    if (ThreadHistory* history = put_aside_in_[row.site]) {
      history->put_aside(*log_, row, group.threads, stamp_of(first));
    } else if (!goes_by_rows) {
      rows_left_.push_back(index);
    } else if (row.listed == 0 && row.stride == 0) {
      // All load the same bytes. Whichever thread stores to those, one of these two is as far from it as any.
      check_access(first, false);
      check_access(log_->access_in(group, index, group.threads - 1), false);
    } else {
      ThreadShadow::Strip strip{{first.offset, first.offset + int64_t{site.bytes} * group.threads},
                                site.bytes,
                                plane_of(site),
                                stamp_of(first)};
      strip.first.signals = site.use == SimtUse::VolatileStore ? 1 : 0;
      if (!log_->is_dense(row) || !shadow_at(site, first.offset).add_to_untouched(strip)) rows_left_.push_back(index);
    }
  }
  for (uint32_t thread = 0; thread < group.threads && !rows_left_.empty(); ++thread) {
    for (const uint32_t row : rows_left_) {
      const ThreadAccess access = log_->access_in(group, row, thread);
      const bool fences = access.site.bytes == 0;
      const bool after_fence = !is_simple && on_core_->fenced[access.thread];
      if (!is_simple) on_core_->fenced[access.thread] = fences;
      fences ? order_.fence(access.thread, access.site.use == SimtUse::Fence) : check_access(access, after_fence);
      if (group.rows[row].listed != 0 && thread + 1 < group.threads && access.site.space() == Space::GM)
        shadow_at(access.site, access.offset)
            .prefetch(log_->offset_in(group.rows[row], thread + 1), plane_of(access.site));
    }
  }
}

inline void ThreadRaces::check_access(const ThreadAccess& access, bool after_fence) {
  Stamp stamp = stamp_of(access);
  stamp.signals = access.site.use == SimtUse::VolatileStore || (after_fence && access.site.writes()) ? 1 : 0;
  shadow_at(access.site, access.offset)
      .for_each_cell({access.offset, access.offset + access.site.bytes},
                     [&](ThreadShadow::Cell cell) { check_cell(cell, {access, stamp}); });
}

inline void ThreadRaces::check_cell(ThreadShadow::Cell cell, Subject subject) {
  const ThreadAccess& access = subject.access;
  const SimtSite& site = access.site;
  if (may_acquire(site.use)) {
    for (const Plane plane : {Plane::Store, Plane::OtherStore, Plane::Atomic, Plane::OtherAtomic}) {
      if (apart(cell[plane], subject) > Apart::Lanes) order_.acquire(access.thread, cell[plane]);
    }
    if (site.use == SimtUse::Poll) return;
  }
  const Plane own = plane_of(site);
  const auto judge_both = [&](Plane last) {
    // There is no other without a last.
    if (!cell[last]) return;
    judge(cell[last], subject);
    judge(cell[other_than(last)], subject);
  };
  if (own != Plane::Store || log_->changed[access.number] != 0 || !note_agreement(cell, subject))
    judge_both(Plane::Store);
  if (own != Plane::Atomic) judge_both(Plane::Atomic);
  if (own != Plane::Load) judge_both(Plane::Load);
  keep_in_cell(cell, own, subject.stamp, [&](Stamp earlier) { return apart(earlier, subject); });
}

bool ThreadRaces::note_agreement(ThreadShadow::Cell cell, Subject& subject) {
  Stamp last = cell[Plane::Store];
  if (last.agrees == 0 && apart(last, subject) == Apart::Ordered) return false;
  last.agrees = subject.stamp.agrees = 1;
  cell.set(Plane::Store, last);
  for (const Stamp thread : {last, subject.stamp})
    agreeing_.insert({key_of(thread, last), key_of(thread, subject.stamp)});
  return true;
}

std::optional<Severity> ThreadRaces::severity_of(Stamp earlier, Stamp later) const {
  if (plane_of(sites_[earlier.site]) > plane_of(sites_[later.site])) std::swap(earlier, later);
  const SimtSite& one = sites_[earlier.site];
  const SimtSite& other = sites_[later.site];
  if (!one.writes()) {
    // A first look, before a loop round a compare-and-swap, or before a maximum that may not be needed.
    using enum SimtAtomic;
    if (other.op == Cas || one.use == SimtUse::VolatileLoad) return std::nullopt;
    return EnumSet<SimtAtomic>{Max, Min, And, Or, Exch}.contains(other.op) ? Severity::Warning : Severity::Error;
  }
  if (other.is_atomic()) {
    if (earlier.signals != 0 && other.use == SimtUse::Exchange) return std::nullopt;
    return Severity::Error;
  }
  // A scatter with repeated indices does that by design.
  if (other.writes()) return Severity::Warning;
  // The thread has stored those very bytes itself.
  if (earlier.agrees != 0 && agreeing_.contains(key_of(later, earlier))) return std::nullopt;
  return other.use == SimtUse::VolatileLoad ? Severity::Warning : Severity::Error;
}

[[gnu::noinline]] void ThreadRaces::judge(Stamp earlier, const Subject& subject, Apart distance) {
  std::optional<Severity> severity = severity_of(earlier, subject.stamp);
  const SimtSite& site = sites_[earlier.site];
  if (!severity || order_.is_handed_over(earlier, !site.writes(), subject.access.thread, distance)) return;
  if (distance == Apart::Lanes) severity = Severity::Warning;
  // Which of the two ran first says nothing, so a pair of lines is one finding.
  const auto [first, second] = std::minmax(site.site, subject.access.site.site);
  tally_->add(
      FindingKind::Race, first, second, [&] { return describe(earlier, subject, distance, *severity); }, *severity);
}

Finding ThreadRaces::describe(Stamp earlier, const Subject& subject, Apart distance, Severity severity) const {
  // The finding stands at the load, or else at the atomic.
  Stamp here = subject.stamp;
  Stamp there = earlier;
  const auto rank = [this](Stamp it) { return sites_[it.site].writes() ? sites_[it.site].is_atomic() ? 1 : 0 : 2; };
  if (rank(there) > rank(here)) std::swap(here, there);
  const auto actor = [&](Stamp stamp) {
    const std::string thread = order_.thread_name_of(stamp);
    return distance != Apart::Blocks ? thread : fmt::format("{} of block {}", thread, order_.block_number_of(stamp));
  };
  const auto verb = [this](Stamp stamp) { return verb_of(sites_[stamp.site].footprint_use()); };
  const auto party = [this](Stamp stamp, std::string label) {
    const ThreadOrder::Phase& phase = order_.phase_of(stamp);
    return Mention{sites_[stamp.site].site, Pipe::V, phase.index}.on(*phase.core, std::move(label));
  };
  const ThreadAccess& access = subject.access;
  const Span bytes{access.offset, access.offset + access.site.bytes};
  Finding finding{
      .severity = severity,
      .message = fmt::format("{} {} {}, which {} {} at @1, and nothing orders the two", actor(here), verb(here),
                             describe_bytes(access.site.space(), bytes, core_->machine()), actor(there), verb(there)),
      .parties = {party(here, ""), party(there, fmt::format("{} {} them here", actor(there), verb(there)))},
      .bytes = ByteRange{access.site.space(), bytes.begin, bytes.end}};
  if (rank(here) == 0) {
    finding.message += "; they store different values, and either may be left";
    finding.fix =
        "unless any of them will do, as in a scatter with repeated indices, use an atomic or give each thread "
        "bytes of its own";
  } else if (distance == Apart::Blocks) {
    finding.fix =
        "give each block bytes of its own or use atomics for both; to hand data over, put asc_threadfence() "
        "after @1 and then count with an atomic, or split the function and put SyncAll() between its parts";
  } else {
    finding.fix = "put asc_syncthreads(); between @1 and @0, or use atomics for both if any order will do";
  }
  if (distance == Apart::Lanes) finding.message += "; both are in one warp, whose lockstep may hide this on a card";
  return finding;
}

void ThreadRaces::check_other_pipe(const Access& access, const Step& step, const Core& core, const Viewpoint& view,
                                   const FlagCheck& flags, Tally& tally) const {
  const GlobalMemory::Allocation* allocation = core.machine().gm().live_at(access.begin());
  const auto history = allocation != nullptr ? gm_.find(allocation->offset) : gm_.end();
  if (history == gm_.end() || (history->second.has_only_loads() && !access.writes())) return;
  const ThreadShadow& shadow = history->second.shadow();
  const bool may_poll = access.use == Use::Read && access.total_bytes() <= kCacheLineBytes;
  const auto check = [&](Stamp stamp, Span bytes) {
    const ThreadOrder::Phase& phase = order_.phase_of(stamp);
    const SimtSite& site = sites_[stamp.site];
    const bool is_meant = site.is_atomic() ? access.use == Use::Atomic : stamp.signals != 0 && may_poll;
    if (is_meant || ThreadOrder::is_done(phase, view)) return;
    tally.add(FindingKind::Race, step.site, site.site, [&] {
      const RaceSide threads{*phase.core, {site.site, Pipe::V, phase.index}, site.footprint_use(),
                             false,       order_.block_number_of(stamp),     order_.thread_name_of(stamp)};
      const RaceSide pipe{core, Mention::of(step), access.use, access.at.auto_sync, core.block()};
      // The fix goes by program order, whichever of the two executed first.
      const bool in_order = phase.core != &core || phase.index < step.id.index;
      return describe_race({in_order ? threads : pipe, in_order ? pipe : threads, Space::GM, bytes}, flags, nullptr);
    });
  };
  access.for_each_run([&](int64_t begin, int64_t end) { shadow.for_each_stamp({begin, end}, access.writes(), check); });
}

}  // namespace ascemu::check
