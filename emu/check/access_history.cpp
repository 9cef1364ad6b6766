#include "emu/check/access_history.h"

#include <bit>

#include "emu/base/byte_set.h"

namespace ascemu::check {
namespace {

using HistoryEntry = AccessHistory::Entry;

// Loops repeat the very same accesses, and this finds those without walking their rows.
void drop_repeats(std::vector<HistoryEntry>& entries) {
  thread_local std::vector<const HistoryEntry*> table;
  table.assign(std::bit_ceil(entries.size() * 2), nullptr);
  auto kept = entries.end();
  for (auto entry = entries.end(); entry != entries.begin();) {
    const Access& access = (--entry)->access;
    const uint64_t hash = (hash_pattern(access) + access.begin()) * 0x9e3779b97f4a7c15;
    const HistoryEntry*& twin = table[(hash >> 32) & (table.size() - 1)];
    if (twin != nullptr && twin->access.begin() == access.begin() && same_pattern(twin->access, access)) continue;
    twin = &(*--kept = *entry);
  }
  entries.erase(entries.begin(), kept);
}

// Entries are newest first. Leaves at most one a byte.
void drop_covered(std::vector<HistoryEntry>& entries) {
  int64_t top = 0;
  for (const HistoryEntry& entry : entries) top = std::max(top, entry.access.end());
  ByteSet seen;
  seen.reset(top, false);
  std::erase_if(entries, [&seen](const HistoryEntry& entry) {
    bool covered = true;
    entry.access.for_each_run([&](int64_t begin, int64_t end) {
      covered = covered && seen.all(begin, end);
      seen.insert(begin, end);
    });
    return covered;
  });
}

}  // namespace

void AccessHistory::clear() {
  newest_ = before_tail_ = 0;
  tail_ = {};
  compact_at_ = kLeastCompaction;
  entries_.clear();
  groups_.clear();
}

inline void AccessHistory::group(size_t position) {
  const Span hull = hull_of(entries_[position].access);
  if (position % kGroup == 0) return groups_.push_back(hull);
  groups_.back() = groups_.back().hull_with(hull);
}

void AccessHistory::add(const Access& access, uint64_t index, SiteId site, bool orders_next, uint64_t last_sync) {
  const bool starts_tail = newest_ <= last_sync;
  if (starts_tail) before_tail_ = newest_;
  tail_ = starts_tail ? hull_of(access) : tail_.hull_with(hull_of(access));
  newest_ = index;
  if (!entries_.empty() && access.rank == 0) {
    Entry& last = entries_.back();
    if (last.site == site && last.index > last_sync && last.access.rank == 0 && last.access.end() == access.begin() &&
        last.access.at.buffer_begin == access.at.buffer_begin) {
      last.access.span = last.access.bytes += access.bytes;
      last.index = index;
      last.orders_next = orders_next;
      groups_.back().end = std::max(groups_.back().end, access.end());
      return;
    }
  }
  entries_.emplace_back(access, index, site, orders_next);
  group(entries_.size() - 1);
  if (entries_.size() >= compact_at_) compact();
}

// A newer access of the same pipe to the same bytes is unordered with whatever an older one is, so it can stand in.
[[gnu::noinline]] void AccessHistory::compact() {
  constexpr size_t kFewSurvivors = 2048;
  drop_repeats(entries_);
  if (entries_.size() > kFewSurvivors) {
    std::ranges::reverse(entries_);
    // GM is too large for a bitmap; only the profile keeps GM here, and can do without its oldest entries.
    const bool in_gm = entries_.front().access.at.space == Space::GM;
    in_gm ? static_cast<void>(entries_.erase(entries_.begin() + kFewSurvivors, entries_.end()))
          : drop_covered(entries_);
    std::ranges::reverse(entries_);
  }
  groups_.clear();
  for (size_t position = 0; position < entries_.size(); ++position) group(position);
  compact_at_ = std::max(kLeastCompaction, 4 * entries_.size());
}

AccessHistory::Conflict AccessHistory::newest_conflict(const Access& access, uint64_t index) const {
  const Span hull = hull_of(access);
  for (size_t i = entries_.size(); i > 0 && entries_[i - 1].index > index;) {
    if (!groups_[--i / kGroup].meets(hull)) {
      i -= i % kGroup;
    } else if (hull_of(entries_[i].access).meets(hull)) {
      if (const std::optional<Span> bytes = shared_bytes(entries_[i].access, access)) return {&entries_[i], *bytes};
    }
  }
  return {};
}

}  // namespace ascemu::check
