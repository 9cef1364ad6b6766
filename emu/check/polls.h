#pragma once

#include <array>
#include <set>
#include <unordered_map>
#include <vector>

#include "emu/check/gm_access.h"
#include "emu/check/overlap.h"

// Cores also synchronise by polling GM, which is a race by design. A read counts as a poll if it sees another core's
// small write and either bypasses the scalar cache, follows a flush of its line, or is a copy whose result the scalar
// unit goes on to read. What happens before that write then happens before what follows the read.

namespace ascemu::check {

// A copy this long holds a 32-byte slot for each core, with room to spare.
inline constexpr int64_t kLargestPolledRead = 8192;

// The recent small writes to GM. They change only while one core runs alone, and are read at any time.
class SmallWrites {
 public:
  struct Write {
    Span bytes;
    CoreSlot core = 0;
    Mention where;
    Clock clock;
  };

  void clear() { generations_ = {}; }
  void add(const GmAccess& write, CoreSlot core);
  // Adds those that a read of these bytes sees, and that do not happen before it.
  void find_unordered(Span bytes, const Viewpoint& reader, std::vector<Write>& found) const;

 private:
  // By 32-byte block, newest generation first. The older is dropped when the newer is full.
  std::array<std::unordered_map<int64_t, std::vector<Write>>, 2> generations_;
  Span hull_;
};

// What one core has shown about which of its reads are polls.
class Polls {
 public:
  explicit Polls(const SmallWrites& writes) : writes_(writes) {}

  void begin_launch();
  void begin_block() { note_write(); }

  // `fresh` says that a scalar read gets its value from GM, not from a line that the core may hold.
  Remote::Ptr scalar_read(const GmAccess& read, const Viewpoint& reader, bool fresh);
  void copy_read(const GmAccess& read, const Viewpoint& reader);
  // The scalar unit has read UB, which makes the last copy a poll if it came just before and is complete.
  Remote::Ptr local_read(const Step& step, const Clock& clock);
  void note_write();
  // The core is spinning. Returns the read of GM that it spins on if that never gets past the scalar cache.
  std::optional<Mention> note_spinning(const Step& polling);

  // The site read one address again and again.
  bool spins_at(SiteId site) const { return spinning_.contains(site); }
  bool saw_write_of(SiteId read, CoreSlot writer) const { return seen_.contains({read, writer}); }
  const std::set<SiteId>& signal_sites() const { return signals_; }

 private:
  struct Read {
    SiteId site = 0;
    int64_t offset = 0;

    bool operator==(const Read&) const = default;
  };

  Remote::Ptr accept(const Read& read);

  const SmallWrites& writes_;
  std::vector<SmallWrites::Write> unordered_;
  std::optional<std::pair<Read, Mention>> last_copy_;
  Mention last_cached_read_;
  Mention last_fresh_read_;
  // When the last cached read was made the time before.
  uint64_t iteration_start_ = 0;
  // Since this core last wrote GM.
  std::vector<Read> recent_;
  std::set<SiteId> spinning_;
  std::set<std::pair<SiteId, CoreSlot>> seen_;
  std::set<SiteId> signals_;
};

}  // namespace ascemu::check
