#include "emu/check/gm_shadow.h"

#include "emu/base/hash.h"

namespace ascemu::check {
namespace {

// One instruction can have several patterns, such as whole rows and a tail.
uint64_t key_of(const Series& series) {
  return (uint64_t{series.where.site} << 16 | series.core) * 0x9e3779b97f4a7c15 + series.first.bytes;
}

bool covers_same_bytes(const Series& a, const Series& b) {
  return a.core == b.core && a.where.site == b.where.site && a.where.pipe == b.where.pipe && a.cached == b.cached &&
         a.zeros == b.zeros && a.count == b.count && a.step == b.step && a.first.begin() == b.first.begin() &&
         same_pattern(a.first, b.first);
}

// Of two such series. Indices rise evenly among the even members and among the odd ones, so the ends decide.
bool is_newer_throughout(const Series& newer, const Series& older) {
  const uint32_t last = newer.count - 1;
  const std::array ends{0U, std::min(1U, last), last - std::min(1U, last), last};
  return std::ranges::all_of(ends, [&](uint32_t member) { return newer.index_of(member) >= older.index_of(member); });
}

}  // namespace

Span GmShadow::steps_of(Span span, int shift) const {
  const auto step = [&](int64_t offset) {
    return (std::clamp(offset, allocation_.begin, allocation_.end - 1) - allocation_.begin) >> shift;
  };
  return {step(span.begin), step(span.end - 1) + 1};
}

Series GmShadow::series_of(Part part) const {
  const Series& series = series_[part.id];
  if (part.member == Part::kWhole) return series;
  return series.member(series.step == 0 ? series.count - 1 : part.member);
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

Series GmShadow::series_of(const Waiting& waiting) const {
  Series series = forms_[waiting.form];
  series.first.at.offset = waiting.offset;
  series.where.index = waiting.index;
  return series;
}

void GmShadow::add(const Series& accesses) {
  if (accesses.count == 1) return add(form_of(accesses), accesses.first.begin(), accesses.where.index);
  hull_ = hull_.hull_with(accesses.hull());
  backlog_.push_back({accesses.first.begin(), accesses.where.index, static_cast<uint32_t>(forms_.size())});
  forms_.push_back(accesses);
}

uint32_t GmShadow::form_of(const Series& one) {
  const auto [latest, is_new] = latest_forms_.try_emplace(key_of(one));
  if (is_new || !forms_[latest->second].is_same_loop(one) || !is_alike(forms_[latest->second].first, one.first)) {
    latest->second = forms_.size();
    forms_.push_back(one);
  }
  return latest->second;
}

void GmShadow::work_off_backlog() {
  for (const Waiting& waiting : backlog_) insert(series_of(waiting));
  backlog_.clear();
}

void GmShadow::thin_out() {
  // Beyond these, series take less memory for a kernel that walks through GM.
  constexpr size_t kMostForms = 4096;
  constexpr size_t kLongestBacklog = size_t{1} << 22;
  if (backlog_.size() >= thin_out_at_) {
    // Keeps the newest access of each form and address, as far as a table with no chains finds them.
    std::vector<uint32_t> twins(std::bit_ceil(backlog_.size()));
    const size_t before = backlog_.size();
    size_t kept = before;
    for (size_t i = kept; i-- > 0;) {
      const Waiting waiting = backlog_[i];
      uint32_t& twin = twins[mix(waiting.form, waiting.offset << 8) & (twins.size() - 1)];
      if (twin != 0 && backlog_[twin].form == waiting.form && backlog_[twin].offset == waiting.offset &&
          backlog_[twin].index >= waiting.index) {
        continue;
      }
      backlog_[twin = --kept] = waiting;
    }
    backlog_.erase(backlog_.begin(), backlog_.begin() + kept);
    thin_out_at_ = std::clamp((kept < before / 8 ? 16 : 4) * backlog_.size(), kLeastBacklog, 2 * kLongestBacklog);
    if (backlog_.size() > kLongestBacklog) work_off_backlog();
  }
  if (forms_.size() <= kMostForms) return;
  work_off_backlog();
  forms_.clear();
  latest_forms_.clear();
}

void GmShadow::insert(const Series& accesses) {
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
  // Searches that keep meeting the same few cells pay for a compaction long before the whole has doubled.
  constexpr uint64_t kVisitsPerSeries = 256;
  if (series_.size() >= compact_at_ || visits_ > kVisitsPerSeries * (series_.size() + least_compaction())) compact();
}

uint32_t GmShadow::add_member(const Series& member) {
  const auto [open, is_new] = open_.try_emplace(key_of(member));
  if (is_new || !series_[open->second].extend(member.first, member)) {
    open->second = static_cast<uint32_t>(series_.size());
    series_.push_back(member);
  }
  return open->second;
}

void GmShadow::add_to(List& list, Part part) {
  // Twins are mostly recent, and a compaction finds the rest.
  constexpr size_t kMostSearched = 64;
  const Series newer = series_of(part);
  // A block's own accesses are ordered for it, and those of the core's earlier blocks are not, so one of those stays.
  bool has_earlier_block = false;
  for (size_t i = list.size(), stop = i - std::min(i, kMostSearched); i-- > stop;) {
    const Series& listed = series_[list[i].id];
    if (list[i].member == Part::kWhole || listed.core != newer.core) continue;
    if (listed.first.begin() + list[i].member * listed.step != newer.first.begin()) continue;
    const Series older = series_of(list[i]);
    if (!covers_same_bytes(newer, older) || !is_newer_throughout(newer, older)) continue;
    if (older.block == newer.block || std::exchange(has_earlier_block, true)) list.erase(list.begin() + i);
  }
  list.push_back(part);
}

void GmShadow::index_member(Part part, size_t level) {
  constexpr int64_t kLongestByLine = 256;
  const Span bytes = series_of(part).hull();
  if (bytes.end - bytes.begin > kLongestByLine) {
    const Span cells = cells_of(bytes, level);
    for (int64_t cell = cells.begin; cell < cells.end; ++cell) add_to(cells_[level][cell], part);
    return;
  }
  lines_in_use_.resize(cells_of(allocation_, 0).end);
  const Span lines = steps_of(bytes, kLineShift);
  for (int64_t line = lines.begin; line < lines.end; ++line) {
    lines_in_use_[line / 64] |= uint64_t{1} << line % 64;
    add_to(lines_[line], part);
  }
}

void GmShadow::index_members(uint32_t id, uint32_t first) {
  const Series& series = series_[id];
  size_t level = 0;
  while (level + 1 < kLevels && series.first.span > int64_t{1} << cell_shift(level)) ++level;
  if (cells_[level].empty()) cells_[level].resize(cells_of(allocation_, level).end);
  if (series.step == 0) return index_member({id, 0}, level);
  for (; first < std::min(series.count, kFixingMembers); ++first) index_member({id, first}, level);
  const auto cells_of_member = [&](int64_t which) {
    return cells_of({series.first.begin() + which * series.step, series.first.end() + which * series.step}, level);
  };
  int64_t listed = first <= kFixingMembers ? 0 : cells_of_member(first - 1).end;
  for (uint32_t member = first; member < series.count; ++member) {
    const Span cells = cells_of_member(member);
    for (int64_t cell = std::max(cells.begin, listed); cell < cells.end; ++cell) cells_[level][cell].push_back({id});
    listed = cells.end;
  }
}

void GmShadow::build_index() {
  indexed_ = true;
  for (uint32_t id = 0; id < series_.size(); ++id) index_members(id, 0);
}

// Each search meets the series that are due to go, but a compaction builds the index again.
size_t GmShadow::least_compaction() const { return std::clamp<int64_t>(cells_of(allocation_, 0).end / 16, 32, 512); }

template <class Visit>
void GmShadow::for_each_part(uint32_t id, Visit&& visit) const {
  const Series& series = series_[id];
  if (series.step != 0 && series.count > kFixingMembers) return visit(Part{id});
  for (uint32_t member = 0; member < (series.step == 0 ? 1 : series.count); ++member) visit(Part{id, member});
}

void GmShadow::compact() {
  // The kept parts that may stand in for others over the same bytes.
  struct StandIns {
    Part newest;
    std::optional<Part> of_earlier_block;
  };
  std::unordered_map<uint64_t, StandIns> stand_ins;
  const auto has_stand_in = [&](Part part) {
    const Series older = series_of(part);
    uint64_t hash = hash_pattern(older.first);
    for (const int64_t word : {older.first.begin(), older.step, int64_t{older.count} << 16 | older.core})
      hash = mix(hash, word);
    const auto [found, added] = stand_ins.try_emplace(mix(hash, older.where.site), StandIns{part});
    StandIns& twins = found->second;
    if (added || !covers_same_bytes(series_of(twins.newest), older)) return false;
    const std::optional<Part> twin =
        series_[twins.newest.id].block == older.block ? twins.newest : twins.of_earlier_block;
    if (!twin) twins.of_earlier_block = part;
    return twin && is_newer_throughout(series_of(*twin), older);
  };
  // By the old id, counted from 1 and from the newest; 0 for a series that goes.
  std::vector<uint32_t> places(series_.size());
  uint32_t kept = 0;
  for (uint32_t id = series_.size(); id-- > 0;) {
    bool needed = false;
    for_each_part(id, [&](Part part) { needed = !has_stand_in(part) || needed; });
    if (needed) places[id] = ++kept;
  }
  for (uint32_t id = 0; id < places.size(); ++id) {
    if (places[id] != 0) series_[kept - places[id]] = series_[id];
  }
  series_.resize(kept);
  // One that has dropped next to nothing is not worth repeating soon.
  compact_at_ = std::max(least_compaction(), (kept > places.size() / 8 * 7 ? 8 : 2) * series_.size());
  // A series that was cut short here would have no twin in a later iteration.
  std::erase_if(open_, [&places](const auto& open) { return places[open.second] == 0; });
  for (auto& [key, id] : open_) id = kept - places[id];
  cells_ = {};
  lines_.clear();
  lines_in_use_.clear();
  visits_ = 0;
  indexed_ = false;
}

}  // namespace ascemu::check
