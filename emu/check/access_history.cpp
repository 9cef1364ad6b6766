#include "emu/check/access_history.h"

#include <bit>

#include "emu/base/byte_set.h"
#include "emu/base/per_thread.h"

namespace ascemu::check {

void AccessHistory::clear() {
  newest_ = before_tail_ = 0;
  room_ = kLeastCompaction;
  tail_ = earlier_ = kNothing;
  entries_.clear();
  strided_.clear();
  groups_.clear();
}

uint32_t AccessHistory::keep(const Access& access) {
  strided_.push_back(access);
  return strided_.size();
}

Access AccessHistory::access_of(const Entry& entry) const {
  if (entry.strided != 0) return strided_[entry.strided - 1];
  const int64_t bytes = entry.hull.end - entry.hull.begin;
  return {.at = {.offset = entry.hull.begin}, .bytes = bytes, .span = bytes};
}

// Loops repeat the very same accesses, and this finds those without walking their rows.
void AccessHistory::drop_repeats() {
  auto& table = per_thread([] { return std::vector<uint32_t>(); });
  table.assign(std::bit_ceil(entries_.size() * 2), 0);
  uint32_t* const twins = table.data();
  const uint64_t last_slot = table.size() - 1;
  const auto same = [this](const Entry& a, const Entry& b) {
    if (a.hull.begin != b.hull.begin || a.hull.end != b.hull.end || a.use != b.use) return false;
    if (a.strided == 0 || b.strided == 0) return a.strided == b.strided;
    return same_pattern(strided_[a.strided - 1], strided_[b.strided - 1]);
  };
  size_t kept = entries_.size();
  for (size_t i = kept; i-- > 0;) {
    const Entry& entry = entries_[i];
    const uint64_t hash = (static_cast<uint64_t>(entry.hull.begin) << 20 ^ entry.hull.end) * 0x9e3779b97f4a7c15;
    uint32_t& twin = twins[hash >> 40 & last_slot];
    if (twin != 0 && same(entries_[twin], entry)) continue;
    entries_[twin = --kept] = entry;
  }
  entries_.erase(entries_.begin(), entries_.begin() + kept);
}

// Leaves at most one entry a byte.
void AccessHistory::drop_covered() {
  int64_t top = 0;
  for (const Entry& entry : entries_) top = std::max(top, entry.hull.end);
  ByteSet seen;
  seen.reset(top, false);
  const auto kept = std::remove_if(entries_.rbegin(), entries_.rend(), [&](const Entry& entry) {
    bool covered = true;
    access_of(entry).for_each_run([&](int64_t begin, int64_t end) {
      covered = covered && seen.all(begin, end);
      seen.insert(begin, end);
    });
    return covered;
  });
  entries_.erase(entries_.begin(), kept.base());
}

// A newer access of the same pipe to the same bytes is unordered with whatever an older one is, so it can stand in.
void AccessHistory::compact(Space space) {
  constexpr size_t kFewSurvivors = 2048;
  drop_repeats();
  if (entries_.size() > kFewSurvivors) {
    // GM is too large for a bitmap; only the profile keeps GM here, and can do without its oldest entries.
    space == Space::GM ? static_cast<void>(entries_.erase(entries_.begin(), entries_.end() - kFewSurvivors))
                       : drop_covered();
  }
  size_t still_strided = 0;
  for (Entry& entry : entries_) {
    if (entry.strided == 0) continue;
    strided_[still_strided] = strided_[entry.strided - 1];
    entry.strided = ++still_strided;
  }
  strided_.resize(still_strided);
  groups_.clear();
  room_ = std::max(kLeastCompaction, 4 * entries_.size()) - entries_.size() - 1;
}

AccessHistory::Conflict AccessHistory::newest_conflict(const Access& access, uint64_t index) const {
  const Span hull = hull_of(access);
  for (size_t i = entries_.size(); i > 0 && entries_[i - 1].index > index;) {
    const Entry& entry = entries_[--i];
    if (i % kGroup == kGroup - 1 && i + kGroup < entries_.size() && !group(i / kGroup).meets(hull)) {
      i -= kGroup - 1;
    } else if (entry.hull.meets(hull)) {
      if (const std::optional<Span> bytes = shared_bytes(access_of(entry), access)) return {&entry, *bytes};
    }
  }
  return {};
}

Span AccessHistory::group(size_t number) const {
  while (groups_.size() <= number) {
    const Entry* first = &entries_[groups_.size() * kGroup];
    Span& hull = groups_.emplace_back(first->hull);
    for (const Entry& entry : std::span(first, kGroup)) hull = hull.hull_with(entry.hull);
  }
  return groups_[number];
}

}  // namespace ascemu::check
