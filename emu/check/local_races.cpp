#include "emu/check/local_races.h"

#include "emu/check/race_text.h"
#include "isa/insn/cube/mmad.h"

namespace ascemu::check {

void LocalRaces::check(const Step& step, const Core& core, Progress known) {
  if (core.memory().generation().in_order_pipes.contains(step.pipe)) known.done[step.pipe] = step.id.index;
  const auto* mmad = step.pipe == Pipe::M ? step.insn.as<MatMul>() : nullptr;
  // What an Mmad reads of its result it also writes, and only the write says whether the next one has to wait.
  const auto counts = [mmad](const Access& access) {
    return is_on_chip(access) && (mmad == nullptr || access.at.space != Space::L0C || access.writes());
  };
  for (const Access& access : step.touched) {
    if (!counts(access)) continue;
    history_.for_each_conflict(access, known, [&](Pipe pipe, const AccessHistory::Conflict& conflict) {
      if (mmad == nullptr || !conflict.entry->orders_next) report(access, step, core, pipe, conflict);
    });
  }
  for (const Access& access : step.touched) {
    if (counts(access)) history_.add(access, step, mmad != nullptr && mmad->orders_next_accumulation());
  }
}

void LocalRaces::report(const Access& access, const Step& step, const Core& core, Pipe pipe,
                        const AccessHistory::Conflict& conflict) {
  const AccessHistory::Entry& entry = *conflict.entry;
  const RaceSide past{core, {entry.site, pipe, entry.index}, entry.access.use, entry.access.at.auto_sync};
  const RaceSide present{core, Mention::of(step), access.use, access.at.auto_sync};
  // The fix goes by program order, whichever of the two executed first.
  const bool in_order = entry.index < step.id.index;
  const Race race{in_order ? past : present, in_order ? present : past, access.at.space, conflict.bytes};
  tally_.add(FindingKind::Race, race.later.where.site, race.earlier.where.site,
             [&] { return describe_race(race, flags_, &buffers_); });
}

}  // namespace ascemu::check
