#include "emu/check/local_races.h"

#include "emu/check/race_text.h"
#include "isa/model/insn/cube/mmad.h"

namespace ascemu::check {
namespace {

const MatMul* mmad_of(const Step& step) { return step.pipe == Pipe::M ? step.insn.as<MatMul>() : nullptr; }

// What an Mmad reads of its result it also writes, and only the write says whether the next one has to wait.
bool can_race(const Access& access, const MatMul* mmad) {
  return is_on_chip(access) && (mmad == nullptr || access.at.space != Space::L0C || access.writes());
}

}  // namespace

void LocalRaces::check(const Step& step, const Core& core, const PipeClocks& clocks) {
  const LocalClock& known = clocks.of(step.pipe).local;
  const bool in_order = core.memory().generation().in_order_pipes.contains(step.pipe);
  if (history_.may_conflict(step.touched, known, in_order ? EnumSet<Pipe>(step.pipe) : EnumSet<Pipe>())) {
    LocalClock with_own = known;
    if (in_order) with_own.done[step.pipe] = step.id.index;
    search(step, core, clocks, with_own);
  }
  remember(step);
}

[[gnu::noinline]] void LocalRaces::search(const Step& step, const Core& core, const PipeClocks& clocks,
                                          const LocalClock& known) {
  const MatMul* mmad = mmad_of(step);
  for (const Access& access : step.touched) {
    if (!can_race(access, mmad)) continue;
    history_.for_each_conflict(access, known, [&](Pipe pipe, const AccessHistory::Conflict& conflict) {
      if (mmad == nullptr || !conflict.entry->orders_next) unordered_.push_back({&access, pipe, conflict});
    });
  }
  for (const Unordered& found : unordered_) {
    if (follows_from_another(found, step, clocks) || report_queued_instead(found, step, core, clocks)) continue;
    report(found, step, core);
  }
  unordered_.clear();
}

[[gnu::always_inline]] inline void LocalRaces::remember(const Step& step) {
  if (step.pipe == Pipe::M || step.pipe == Pipe::FIX) return remember_on_cube(step);
  for (const Access& access : step.touched) {
    if (is_on_chip(access)) history_.add(access, step);
  }
}

[[gnu::noinline]] void LocalRaces::remember_on_cube(const Step& step) {
  const MatMul* mmad = mmad_of(step);
  for (const Access& access : step.touched) {
    if (can_race(access, mmad)) history_.add(access, step, mmad != nullptr && mmad->orders_next_accumulation());
  }
  // Another pipe can wait for just this instruction, so it must not merge with the next.
  if (UnitFlags::flips(step.insn)) note_sync(step);
}

// One missing flag leaves a whole chain of accesses unordered. Waiting for the last of them waits for them all.
[[gnu::noinline]] bool LocalRaces::follows_from_another(const Unordered& found, const Step& step,
                                                        const PipeClocks& clocks) const {
  const uint64_t index = found.conflict.entry->index;
  return std::any_of(unordered_.begin(), unordered_.end(), [&](const Unordered& other) {
    const uint64_t later = other.conflict.entry->index;
    return other.pipe != Pipe::S && index < later && later < step.id.index &&
           clocks.of(other.pipe).local.done[found.pipe] >= index;
  });
}

// A lazy schedule may have left the last of the chain in its queue, and the finding must not depend on that.
[[gnu::noinline]] bool LocalRaces::report_queued_instead(const Unordered& found, const Step& step, const Core& core,
                                                         const PipeClocks& clocks) {
  constexpr size_t kMostSearched = 256;
  const uint64_t index = found.conflict.entry->index;
  const Access& own = *found.access;
  const auto conflicts = [&own](const Access& theirs) {
    return theirs.happens() && own.at.space == theirs.at.space && (own.writes() || theirs.writes()) &&
           shared_bytes(own, theirs);
  };
  for (const Pipe pipe : kAll<Pipe>) {
    const std::deque<Queued>& queue = core.queue(pipe);
    for (size_t i = std::min(queue.size(), kMostSearched); i > 0 && queue[i - 1].index > index; --i) {
      const Queued& queued = queue[i - 1];
      if (queued.index > step.id.index) continue;
      const Access* theirs = std::ranges::find_if(queued.touched, conflicts);
      if (theirs == queued.touched.end()) continue;
      if (clocks.foreseen_for(pipe, queued.index, core).done[found.pipe] < index) break;
      const AccessHistory::Entry entry{
          .index = queued.index, .site = queued.site, .use = theirs->use, .auto_sync = theirs->at.auto_sync};
      report({&own, pipe, {&entry, *shared_bytes(own, *theirs)}}, step, core);
      return true;
    }
  }
  return false;
}

[[gnu::noinline]] void LocalRaces::report(const Unordered& found, const Step& step, const Core& core) {
  const auto& [touched, pipe, conflict] = found;
  const Access& access = *touched;
  const AccessHistory::Entry& entry = *conflict.entry;
  const RaceSide past{core, {entry.site, pipe, entry.index}, entry.use, entry.auto_sync};
  const RaceSide present{core, {step.site_of(access), step.pipe, step.id.index}, access.use, access.at.auto_sync};
  // The fix goes by program order, whichever of the two executed first.
  const bool in_order = entry.index < step.id.index;
  Race race{in_order ? past : present, in_order ? present : past, access.at.space, conflict.bytes};
  if (in_order && present.where.site != step.site) race.later_call = Mention::of(step);
  tally_.add(FindingKind::Race, race.later.where.site, race.earlier.where.site,
             [&] { return describe_race(race, flags_, &buffers_); });
}

}  // namespace ascemu::check
