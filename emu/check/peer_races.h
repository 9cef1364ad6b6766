#pragma once

#include <map>
#include <set>
#include <vector>

#include "emu/check/local_races.h"

namespace ascemu::check {

// Races in a memory that several cores of a group can reach. Those cores never run at the same time, so each may look
// into the history of the others.
class PeerRaces {
 public:
  PeerRaces(Tally& tally, const FlagCheck& flags, const LocalHistory& history)
      : tally_(tally), flags_(flags), history_(history) {}

  void clear();
  // What this core calls `own`, that one calls `theirs`.
  void link(Space own, const Core& peer, Space theirs, const PeerRaces& checks) {
    peers_[own].push_back({&peer, theirs, &checks});
  }
  void check(const Step& step, const Core& core, const Clock& clock);

 private:
  struct Peer {
    const Core* core;
    Space space;
    const PeerRaces* checks;
  };

  Tally& tally_;
  const FlagCheck& flags_;
  const LocalHistory& history_;
  EnumArray<Space, std::vector<Peer>> peers_;
  // For each site that writes into another core: its first instruction, and whether that one raced.
  std::map<SiteId, uint64_t> first_writes_;
  std::set<SiteId> unannounced_;
};

}  // namespace ascemu::check
