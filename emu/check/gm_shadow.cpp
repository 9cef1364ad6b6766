#include "emu/check/gm_shadow.h"

namespace ascemu::check {
namespace {

bool covers_same_bytes(const Series& a, const Series& b) {
  return a.core == b.core && a.where.pipe == b.where.pipe && a.cached == b.cached && a.zeros == b.zeros &&
         a.count == b.count && a.step == b.step && a.first.begin() == b.first.begin() && same_pattern(a.first, b.first);
}

}  // namespace

uint32_t Series::members_up_to(uint64_t index) const {
  if (index < where.index) return 0;
  if (index >= index_of(count - 1)) return count;
  const uint64_t distance = index - where.index;
  return static_cast<uint32_t>(distance / pair_step * 2 + (distance % pair_step >= index_step ? 2 : 1));
}

std::optional<Series::Hit> Series::last_hit(const Access& access, uint32_t begin, uint32_t end) const {
  int64_t member = int64_t{end} - 1;
  if (step != 0) member = std::min(member, (access.end() - 1 - first.begin()) / step);
  for (Access moved = first; member >= begin; --member) {
    moved.at.offset = first.begin() + member * step;
    if (const std::optional<Span> bytes = shared_bytes(moved, access)) {
      return Hit{{where.site, where.pipe, index_of(member)}, *bytes};
    }
    if (step == 0 || moved.end() <= access.begin()) break;
  }
  return std::nullopt;
}

Span GmShadow::cells_of(Span span, size_t level) const {
  const auto cell = [&](int64_t offset) {
    return (std::clamp(offset, allocation_.begin, allocation_.end - 1) - allocation_.begin) >> cell_shift(level);
  };
  return {cell(span.begin), cell(span.end - 1) + 1};
}

bool GmShadow::extend(Series& series, const Access& access, const GmAccess& made) {
  if (series.block != made.block || series.zeros != made.zeros || series.count == UINT32_MAX ||
      !same_pattern(series.first, access))
    return false;
  const int64_t distance = access.begin() - series.first.begin();
  if (series.count == 1 && distance >= 0) {
    series.step = distance;
    series.index_step = made.where.index - series.where.index;
    series.pair_step = 2 * series.index_step;
  } else if (series.count == 2 && distance == 2 * series.step) {
    series.pair_step = made.where.index - series.where.index;
  }
  if (distance != series.count * series.step || made.where.index != series.index_of(series.count)) return false;
  ++series.count;
  return true;
}

void GmShadow::add(const Access& access, const GmAccess& made, CoreSlot core) {
  hull_ = series_.empty() ? hull_of(access) : hull_.hull_with(hull_of(access));
  // One instruction can have several patterns, such as whole rows and a tail.
  const uint64_t key = (uint64_t{made.where.site} << 16 | core) * 0x9e3779b97f4a7c15 + access.bytes;
  const auto [open, is_new] = open_.try_emplace(key);
  Series* series = is_new ? nullptr : &series_[open->second];
  const bool same_loop = series != nullptr && series->core == core && series->where.site == made.where.site &&
                         series->where.pipe == made.where.pipe && series->cached == (made.fetched != nullptr);
  if (!same_loop || !extend(*series, access, made)) {
    open->second = static_cast<uint32_t>(series_.size());
    series = &series_.emplace_back(Series{access, made.where, core, made.fetched != nullptr, made.zeros, made.block});
  }
  if (indexed_) index_member(open->second, series->count - 1);
  if (series_.size() >= compact_at_) compact();
}

void GmShadow::index_member(uint32_t id, uint32_t member) {
  const Series& series = series_[id];
  size_t level = 0;
  while (level + 1 < kLevels && series.first.span > int64_t{1} << cell_shift(level)) ++level;
  if (cells_[level].empty()) cells_[level].resize(cells_of(allocation_, level).end);
  const auto cells_of_member = [&](int64_t which) {
    return cells_of({series.first.begin() + which * series.step, series.first.end() + which * series.step}, level);
  };
  const Span cells = cells_of_member(member);
  const int64_t listed = member == 0 ? 0 : cells_of_member(member - 1).end;
  for (int64_t cell = std::max(cells.begin, listed); cell < cells.end; ++cell) cells_[level][cell].push_back(id);
}

void GmShadow::build_index() {
  indexed_ = true;
  for (uint32_t id = 0; id < series_.size(); ++id) {
    const uint32_t places = series_[id].step == 0 ? 1 : series_[id].count;
    for (uint32_t member = 0; member < places; ++member) index_member(id, member);
  }
}

// A pipe's newer access to the same bytes is unordered with whatever its older one is, so it can stand in.
void GmShadow::compact() {
  constexpr int64_t kFixedBytes = int64_t{16} << 20;
  constexpr int64_t kShareOfAllocation = 25;
  const size_t most = (kFixedBytes + (allocation_.end - allocation_.begin) / kShareOfAllocation) / sizeof(Series) / 2;
  std::unordered_map<uint64_t, uint32_t> newest;
  std::vector<Series> kept;
  for (auto series = series_.rbegin(); series != series_.rend(); ++series) {
    const uint64_t hash =
        ((hash_pattern(series->first) + series->first.begin()) * 0x9e3779b97f4a7c15 + series->core) * 31 +
        series->count * 0xc2b2ae3d27d4eb4f + series->step;
    const auto [twin, added] = newest.try_emplace(hash, static_cast<uint32_t>(kept.size()));
    if (!added && covers_same_bytes(kept[twin->second], *series)) continue;
    if (kept.size() == most) {
      overflowed_ = true;
      break;
    }
    kept.push_back(*series);
  }
  series_.assign(kept.rbegin(), kept.rend());
  compact_at_ = std::max(kLeastCompaction, 2 * series_.size());
  open_.clear();
  cells_ = {};
  indexed_ = false;
}

}  // namespace ascemu::check
