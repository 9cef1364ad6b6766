#pragma once

#include <vector>

#include "emu/base/ids.h"
#include "emu/check/overlap.h"

namespace ascemu::check {

// The reads, or the writes, of one pipe in one memory, oldest first. Flags keep the unordered end of the list short, so
// a check costs a few range comparisons however many rows the accesses have.
class AccessHistory {
 public:
  struct Entry {
    Entry(const Access& access, uint64_t index, SiteId site, bool orders_next)
        : access(access), index(index), site(site), orders_next(orders_next) {}

    Access access;
    uint64_t index = 0;
    SiteId site = 0;
    // An Mmad large enough that the next may accumulate onto it with no barrier.
    bool orders_next = false;
  };
  struct Conflict {
    const Entry* entry = nullptr;
    Span bytes;
  };

  void clear();
  // Entries issued after `last_sync`, the pipe's last set or barrier, are ordered alike and may be merged.
  void add(const Access& access, uint64_t index, SiteId site, bool orders_next, uint64_t last_sync);

  bool has_any_after(uint64_t index) const { return newest_ > index; }
  // False only if `newest_conflict` would find none. What is unordered is mostly the tail, and lies elsewhere.
  bool may_conflict(const Access& access, uint64_t index) const {
    return newest_ > index && (before_tail_ > index || tail_.meets(hull_of(access)));
  }
  // The newest entry issued after `index` that shares a byte with the access.
  Conflict newest_conflict(const Access& access, uint64_t index) const;

 private:
  static constexpr size_t kGroup = 16;
  static constexpr size_t kLeastCompaction = 64;

  void group(size_t position);
  void compact();

  uint64_t newest_ = 0;
  // The tail is the entries since the pipe last synchronised: their hull, and the index of the one before them.
  Span tail_;
  uint64_t before_tail_ = 0;
  size_t compact_at_ = kLeastCompaction;
  std::vector<Entry> entries_;
  // The hull of each kGroup entries.
  std::vector<Span> groups_;
};

}  // namespace ascemu::check
