#include "emu/check/gm_shadow.h"

namespace ascemu::check {
namespace {

bool covers_same_bytes(const Series& a, const Series& b) {
  return a.core == b.core && a.where.pipe == b.where.pipe && a.cached == b.cached && a.zeros == b.zeros &&
         a.count == b.count && a.step == b.step && a.first.begin() == b.first.begin() && same_pattern(a.first, b.first);
}

// Of two such series. Indices rise evenly among the even members and among the odd ones, so the ends decide.
bool is_newer_throughout(const Series& newer, const Series& older) {
  const uint32_t last = newer.count - 1;
  const std::array ends{0U, std::min(1U, last), last - std::min(1U, last), last};
  return std::ranges::all_of(ends, [&](uint32_t member) { return newer.index_of(member) >= older.index_of(member); });
}

// The kept series that may stand in for others over the same bytes.
struct StandIns {
  uint32_t newest = 0;
  // A block's own accesses are ordered for it, and those of the core's earlier blocks are not.
  std::optional<uint32_t> of_earlier_block;
};

}  // namespace

Span GmShadow::cells_of(Span span, size_t level) const {
  const auto cell = [&](int64_t offset) {
    return (std::clamp(offset, allocation_.begin, allocation_.end - 1) - allocation_.begin) >> cell_shift(level);
  };
  return {cell(span.begin), cell(span.end - 1) + 1};
}

bool GmShadow::may_meet(const Series& accesses) {
  if (!hull_.meets(accesses.hull())) return false;
  // The search would spend longer on the gaps than one for each member takes.
  constexpr int64_t kWidestGap = 16 << cell_shift(0);
  if (accesses.step - accesses.first.span > kWidestGap) return true;
  bool met = false;
  for_each_near(accesses.hull(), [&met](const Series&) { met = true; });
  return met;
}

void GmShadow::add(const Series& accesses) {
  hull_ = series_.empty() ? accesses.hull() : hull_.hull_with(accesses.hull());
  // This many in a row fix a series' steps, so the rest are sure to continue it.
  constexpr uint32_t kFixingMembers = 3;
  for (uint32_t added = 0; added < accesses.count;) {
    const uint32_t id = add_member(accesses.member(added++));
    Series& series = series_[id];
    const uint32_t newest = series.count - 1;
    const uint32_t rest = accesses.count - added;
    if (std::min(added, series.count) >= kFixingMembers && rest <= UINT32_MAX - series.count) {
      series.count += rest;
      added += rest;
    }
    if (indexed_) index_members(id, newest);
  }
  if (series_.size() >= compact_at_) compact();
}

uint32_t GmShadow::add_member(const Series& member) {
  // One instruction can have several patterns, such as whole rows and a tail.
  const uint64_t key = (uint64_t{member.where.site} << 16 | member.core) * 0x9e3779b97f4a7c15 + member.first.bytes;
  const auto [open, is_new] = open_.try_emplace(key);
  if (is_new || !series_[open->second].extend(member.first, member)) {
    open->second = static_cast<uint32_t>(series_.size());
    series_.push_back(member);
  }
  return open->second;
}

void GmShadow::index_members(uint32_t id, uint32_t first) {
  const Series& series = series_[id];
  size_t level = 0;
  while (level + 1 < kLevels && series.first.span > int64_t{1} << cell_shift(level)) ++level;
  if (cells_[level].empty()) cells_[level].resize(cells_of(allocation_, level).end);
  const auto cells_of_member = [&](int64_t which) {
    return cells_of({series.first.begin() + which * series.step, series.first.end() + which * series.step}, level);
  };
  int64_t listed = first == 0 ? 0 : cells_of_member(first - 1).end;
  for (uint32_t member = first; member < (series.step == 0 ? 1 : series.count); ++member) {
    const Span cells = cells_of_member(member);
    for (int64_t cell = std::max(cells.begin, listed); cell < cells.end; ++cell) cells_[level][cell].push_back(id);
    listed = cells.end;
  }
}

void GmShadow::build_index() {
  indexed_ = true;
  for (uint32_t id = 0; id < series_.size(); ++id) index_members(id, 0);
}

// Each search meets the series that are due to go, but a compaction builds the index again.
size_t GmShadow::least_compaction() const { return std::clamp<int64_t>(cells_of(allocation_, 0).end / 16, 32, 512); }

// A pipe's newer access to the same bytes is unordered with whatever its older one is, so it can stand in.
void GmShadow::compact() {
  constexpr int64_t kFixedBytes = int64_t{16} << 20;
  constexpr int64_t kShareOfAllocation = 25;
  const size_t most = (kFixedBytes + (allocation_.end - allocation_.begin) / kShareOfAllocation) / sizeof(Series) / 2;
  std::unordered_map<uint64_t, StandIns> stand_ins;
  std::vector<Series> kept;
  // By the old id, counted from 1 and from the newest.
  std::vector<uint32_t> places(series_.size());
  for (auto series = series_.rbegin(); series != series_.rend(); ++series) {
    const uint64_t hash =
        ((hash_pattern(series->first) + series->first.begin()) * 0x9e3779b97f4a7c15 + series->core) * 31 +
        series->count * 0xc2b2ae3d27d4eb4f + series->step;
    const auto place = static_cast<uint32_t>(kept.size());
    const auto [found, added] = stand_ins.try_emplace(hash, StandIns{place});
    if (StandIns& twins = found->second; !added && covers_same_bytes(kept[twins.newest], *series)) {
      const std::optional<uint32_t> twin =
          kept[twins.newest].block == series->block ? twins.newest : twins.of_earlier_block;
      if (twin && is_newer_throughout(kept[*twin], *series)) continue;
      if (!twin) twins.of_earlier_block = place;
    }
    if (kept.size() == most) {
      overflowed_ = true;
      break;
    }
    kept.push_back(*series);
    places[series_.rend() - series - 1] = kept.size();
  }
  series_.assign(kept.rbegin(), kept.rend());
  compact_at_ = std::max(least_compaction(), 2 * series_.size());
  // A series that was cut short here would have no twin in a later iteration.
  std::erase_if(open_, [&places](const auto& open) { return places[open.second] == 0; });
  for (auto& [key, id] : open_) id = kept.size() - places[id];
  cells_ = {};
  indexed_ = false;
}

}  // namespace ascemu::check
