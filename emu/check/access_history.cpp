#include "emu/check/access_history.h"

#include <bit>

#include "emu/support/byte_set.h"

namespace ascemu::check {
namespace {

using HistoryEntry = AccessHistory::Entry;

// Entries are newest first. Loops repeat the very same accesses, and this finds those without walking their rows.
void drop_repeats(std::vector<HistoryEntry>& entries) {
  std::vector<uint32_t> table(std::bit_ceil(entries.size() * 2));
  size_t kept = 0;
  for (const HistoryEntry& entry : entries) {
    const Access& access = entry.access;
    const uint64_t hash = (hash_pattern(access) + access.begin()) * 0x9e3779b97f4a7c15;
    uint32_t& twin = table[(hash >> 32) & (table.size() - 1)];
    if (twin != 0 && entries[twin - 1].access.begin() == access.begin() &&
        same_pattern(entries[twin - 1].access, access)) {
      continue;
    }
    entries[kept] = entry;
    twin = static_cast<uint32_t>(++kept);
  }
  entries.resize(kept);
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
  newest_ = 0;
  compact_at_ = kLeastCompaction;
  entries_.clear();
  groups_.clear();
}

void AccessHistory::append(const Entry& entry) {
  if (entries_.size() % kGroup == 0) groups_.push_back(hull_of(entry.access));
  groups_.back() = groups_.back().hull_with(hull_of(entry.access));
  entries_.push_back(entry);
}

void AccessHistory::add(const Entry& entry, uint64_t last_sync) {
  newest_ = entry.index;
  const Access& access = entry.access;
  if (!entries_.empty() && access.rank == 0) {
    Entry& last = entries_.back();
    if (last.site == entry.site && last.index > last_sync && last.access.rank == 0 &&
        last.access.end() == access.begin() && last.access.at.buffer_begin == access.at.buffer_begin) {
      last.access.span = last.access.bytes += access.bytes;
      last.index = entry.index;
      last.orders_next = entry.orders_next;
      groups_.back().end = std::max(groups_.back().end, access.end());
      return;
    }
  }
  append(entry);
  if (entries_.size() >= compact_at_) compact();
}

// A newer access of the same pipe to the same bytes is unordered with whatever an older one is, so it can stand in.
void AccessHistory::compact() {
  constexpr size_t kFewSurvivors = 2048;
  std::reverse(entries_.begin(), entries_.end());
  drop_repeats(entries_);
  if (entries_.size() > kFewSurvivors) {
    // GM is too large for a bitmap; only the profile keeps GM here, and can do without its oldest entries.
    entries_.front().access.at.space == Space::GM ? entries_.resize(kFewSurvivors) : drop_covered(entries_);
  }
  const std::vector<Entry> kept(entries_.rbegin(), entries_.rend());
  entries_.clear();
  groups_.clear();
  for (const Entry& entry : kept) append(entry);
  compact_at_ = std::max(kLeastCompaction, 4 * kept.size());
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
