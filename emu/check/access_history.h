#pragma once

#include <utility>
#include <vector>

#include "emu/base/ids.h"
#include "emu/check/overlap.h"

namespace ascemu::check {

// The reads, or the writes, of one pipe in one memory, oldest first. Flags keep the unordered end of the list short, so
// a check costs a few range comparisons however many rows the accesses have.
class AccessHistory {
 public:
  struct Entry {
    Span hull;
    uint64_t index = 0;
    SiteId site = 0;
    uint32_t buffer_begin = 0;
    // Where the access itself is kept, counted from 1; 0 if it is all of its hull.
    uint32_t strided = 0;
    Use use = Use::Read;
    bool auto_sync = false;
    // An Mmad large enough that the next may accumulate onto it with no barrier.
    bool orders_next = false;
  };
  struct Conflict {
    const Entry* entry = nullptr;
    Span bytes;
  };

  void clear();
  // Entries issued after `last_sync`, the pipe's last set or barrier, are ordered alike and may be merged.
  [[gnu::always_inline]] void add(const Access& access, uint64_t index, SiteId site, bool orders_next,
                                  uint64_t last_sync) {
    const Span hull = hull_of(access);
    const uint64_t before = std::exchange(newest_, index);
    if (before <= last_sync) {
      before_tail_ = before;
      earlier_ = earlier_.hull_with(tail_);
      tail_ = hull;
    } else {
      tail_ = tail_.hull_with(hull);
      Entry& last = entries_.back();
      if (last.hull.end == hull.begin && last.site == site && last.strided == 0 && access.rank == 0 &&
          last.buffer_begin == access.at.buffer_begin) {
        last.hull.end = hull.end;
        last.index = index;
        last.orders_next = orders_next;
        return;
      }
    }
    if (room_-- == 0) [[unlikely]]
      compact(access.at.space);
    entries_.push_back({hull, index, site, access.at.buffer_begin, access.rank == 0 ? 0 : keep(access), access.use,
                        access.at.auto_sync, orders_next});
  }

  bool has_any_after(uint64_t index) const { return newest_ > index; }
  // False only if `newest_conflict` would find none. What is unordered is mostly the tail, and lies elsewhere.
  bool may_conflict(const Access& access, uint64_t index) const {
    return newest_ > index && hull_after(index).meets(hull_of(access));
  }
  // Around the entries issued after `index`.
  Span hull_after(uint64_t index) const { return before_tail_ > index ? earlier_.hull_with(tail_) : tail_; }
  // The newest entry issued after `index` that shares a byte with the access.
  Conflict newest_conflict(const Access& access, uint64_t index) const;

 private:
  static constexpr Span kNothing{INT64_MAX, INT64_MIN};
  static constexpr size_t kGroup = 16;
  static constexpr size_t kLeastCompaction = 256;

  uint32_t keep(const Access& access);
  Access access_of(const Entry& entry) const;
  Span group(size_t number) const;
  void drop_repeats();
  void drop_covered();
  void compact(Space space);

  uint64_t newest_ = 0;
  // The tail is the entries since the pipe last synchronised: their hull, and the index of the one before them.
  Span tail_ = kNothing;
  uint64_t before_tail_ = 0;
  // The hull of all before them.
  Span earlier_ = kNothing;
  // How many more entries may come before a compaction.
  size_t room_ = kLeastCompaction;
  std::vector<Entry> entries_;
  std::vector<Access> strided_;
  // The hull of each whole kGroup entries, as far as a search has needed them.
  mutable std::vector<Span> groups_;
};

}  // namespace ascemu::check
