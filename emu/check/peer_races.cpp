#include "emu/check/peer_races.h"

#include <cstring>

#include "emu/check/race_text.h"
#include "isa/model/insn/copy/copy.h"

namespace ascemu::check {
namespace {

// Two AIVs may write the same bytes to L1, in either order.
bool changes_nothing(const Step& step, const Core& core) {
  const auto* copy = step.insn.as<BurstCopy>();
  for (uint32_t burst = 0; copy != nullptr && burst < copy->count; ++burst) {
    if (std::memcmp(core.memory().at(copy->dst_of(burst)), core.memory().at(copy->src_of(burst)), copy->bytes) != 0)
      return false;
  }
  return copy != nullptr;
}

}  // namespace

void PeerRaces::clear() {
  peers_ = {};
  first_writes_.clear();
  unannounced_.clear();
}

void PeerRaces::check(const Step& step, const Core& core, const Clock& clock) {
  for (const Access& access : step.touched) {
    if (!access.happens()) continue;
    if (is_peer(access.at.space)) first_writes_.try_emplace(step.site, step.id.index);
    for (const Peer& peer : peers_[access.at.space]) {
      Access theirs = access;
      theirs.at.space = peer.space;
      const LocalClock& known = clock.of_other(peer.core->slot());
      peer.checks->history_.for_each_conflict(theirs, known, [&](Pipe pipe, const AccessHistory::Conflict& conflict) {
        const AccessHistory::Entry& entry = *conflict.entry;
        if (pipe == Pipe::S && entry.use == Use::Read && entry.index <= known.issued) return;
        if (peer.space == access.at.space && changes_nothing(step, core)) return;
        const RaceSide past{*peer.core, {entry.site, pipe, entry.index}, entry.use, false, peer.core->block()};
        const RaceSide present{core, {step.site_of(access), step.pipe, step.id.index}, access.use, false, core.block()};
        // Which side ran first says nothing. If the visitor's first write was announced to the owner, the missing flag
        // is the one that hands the buffer back.
        const bool visiting = is_peer(access.at.space);
        if (visiting && first_writes_[step.site] == step.id.index) unannounced_.insert(step.site);
        const bool announced = visiting ? !unannounced_.contains(step.site)
                                        : peer.checks->first_writes_.at(entry.site) <= known.done[pipe];
        const bool past_first = visiting == announced;
        const Race race{past_first ? past : present, past_first ? present : past, home_of(peer.space), conflict.bytes};
        tally_.add(FindingKind::Race, race.later.where.site, race.earlier.where.site,
                   [&] { return describe_race(race, flags_, nullptr); });
      });
    }
  }
}

}  // namespace ascemu::check
