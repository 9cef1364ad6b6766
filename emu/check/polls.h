#pragma once

#include <map>
#include <set>
#include <vector>

#include "emu/check/small_writes.h"
#include "isa/model/insn/poll.h"

// Cores also synchronise by polling GM, which is a race by design. What happens before the write that a poll sees then
// happens before what follows the poll. Markers say which reads are polls: the shim's PollAhead, and the PollVerdict
// that a running kernel issues whenever the checker has doubts.
//
// A trace that has no verdict for a read is given the benefit of the doubt: the read is a poll if it gets past the
// scalar cache and the scalar unit soon looks at the result.

namespace ascemu::check {

// A copy this long holds a 32-byte slot for each core, with room to spare.
inline constexpr int64_t kLargestPolledRead = 8192;

// Which of one core's reads are polls, and what they have learnt.
class Polls {
 public:
  using Writes = std::vector<SmallWrites::Write>;

  void begin_launch() { *this = {}; }
  void begin_block() { copies_.clear(); }

  void note_poll_ahead() { announced_ = true; }
  void note_verdict(SiteId site, const PollVerdict& verdict);
  void note_look(SiteId site, uint64_t writes) {
    if (is_poll(site)) looked_at_[site] = writes;
  }
  // How many small writes had been made when this poll last saw some.
  uint64_t looked_at(SiteId site) const {
    const auto found = looked_at_.find(site);
    return found != looked_at_.end() ? found->second : 0;
  }
  // The core is spinning. Returns the read of GM that it spins on if that never gets past the scalar cache.
  std::optional<Mention> note_spinning(const Step& polling);
  bool is_poll(SiteId site) const { return verdict_on(site).value_or(Reread::Never) != Reread::Never; }
  bool next_is_announced() const { return announced_; }

  // `seen` are the unordered writes that a read sees. The first two return what S learns by them. `fresh` says that
  // the value comes from GM, not from a line that the core may hold.
  Remote::Ptr scalar_read(const Mention& read, const Writes& seen, bool fresh);
  // The kernel acts on the old value, so a lock or a ticket counter orders its holders.
  Remote::Ptr atomic_update(const Mention& update, const Writes& seen) { return accept(update.site, seen); }
  void copy_read(const Mention& read, Writes seen);
  // The scalar unit has read on-chip memory, and so learns what the polls that have completed there saw.
  bool has_copies() const { return !copies_.empty(); }
  Remote::Ptr local_read(const Step& step, const Clock& clock);

  bool saw_write_of(SiteId read, CoreSlot writer) const { return seen_.contains({read, writer}); }
  const std::set<SiteId>& signal_sites() const { return signals_; }

 private:
  struct Copy {
    Mention last;
    Writes seen;
  };

  std::optional<Reread> verdict_on(SiteId site) const;
  // The one that the read's latest trial found it not to wait for, if any.
  const SmallWrites::Write* take_unawaited(SiteId read, const Writes& seen);
  Remote::Ptr accept(SiteId read, const Writes& seen);

  std::map<SiteId, Reread> verdicts_;
  std::map<SiteId, int64_t> unawaited_;
  std::map<SiteId, uint64_t> looked_at_;
  bool announced_ = false;
  // Those that have seen a write, and whose result S has yet to look at.
  std::map<SiteId, Copy> copies_;
  Mention last_cached_read_;
  Mention last_fresh_read_;
  // When the last cached read was made the time before.
  uint64_t iteration_start_ = 0;
  std::set<std::pair<SiteId, CoreSlot>> seen_;
  std::set<SiteId> signals_;
};

}  // namespace ascemu::check
