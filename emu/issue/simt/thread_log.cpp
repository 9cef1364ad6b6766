#include "emu/issue/simt/thread_log.h"

#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <unordered_set>

#include "emu/issue/simt/entry_scans.h"

namespace ascemu {
namespace {

constexpr uint64_t kEntrySite = uint64_t{kMostSimtSites - 1} << kSimtOffsetBits;

uint16_t site_in_entry(uint64_t entry) { return entry >> kSimtOffsetBits; }

// As the `rows` entries before them.
bool has_same_sites(const uint64_t* entries, size_t rows) {
  const uint64_t* before = entries - rows;
  uint64_t differences = 0;
  for (size_t row = 0; row < rows; ++row) differences |= entries[row] ^ before[row];
  return (differences & kEntrySite) == 0;
}

}  // namespace

void ThreadLog::begin_function(const std::byte* gm) {
  gm_ = gm;
  numbers_.clear();
  sites_.clear();
  stint_entries_ = kStintEntries;
}

void ThreadLog::begin_phase(std::vector<uint64_t>& room, bool keeps_values) {
  room.resize(kPhaseEntries + kStintEntries);
  state_.entry = state_.entries_end = first_ = room.data();
  state_.operations = 0;
  full_at_ = first_ + kPhaseEntries;
  keeps_values_ = keeps_values;
  wants_cut_ = false;
  stints_.clear();
  values_.clear();
}

void ThreadLog::end_stint_if_repeated() {
  uint64_t* last = state_.entry - 1;
  if (std::find(state_.entries_end - stint_entries_, last, *last) != last) state_.entries_end = state_.entry;
}

size_t ThreadLog::count_even(std::span<const Stint> stints, uint32_t begin) const {
  if (stints.size() < 2) return stints.size();
  const uint32_t rows = stints[0].end - begin;
  const uint64_t* first = first_ + begin;
  if (rows == 0 || !follows_on(stints, 1, rows) || !has_same_sites(first + rows, rows)) return 1;
  size_t threads = 2;
  for (const size_t step : {size_t{kWarpThreads}, size_t{1}}) {
    while (true) {
      size_t end = threads;
      while (end < threads + step && follows_on(stints, end, rows)) ++end;
      const std::span<const uint64_t> entries(first + threads * rows, first + end * rows);
      if (entries.empty() || (bends_in(entries, rows) & (kEntrySite | kEntryOffset)) != 0) break;
      threads = end;
    }
  }
  return threads;
}

size_t ThreadLog::add_group(std::span<const Stint> stints, uint32_t begin) {
  const uint32_t rows = stints[0].end - begin;
  if (rows == 0) return 1;
  const uint64_t* first = first_ + begin;
  size_t threads = count_even(stints, begin);
  // For each row, the bits in which any step from one thread's offset to the next differs from the first step.
  std::array<uint64_t, kStintEntries> uneven{};
  // Even rows cost next to nothing, so a warp's worth of them is never part of a list.
  if (threads > 1 && threads < kWarpThreads &&
      count_even(stints.subspan(threads), stints[threads - 1].end) < kWarpThreads) {
    for (; follows_on(stints, threads, rows) && has_same_sites(first + threads * rows, rows); ++threads) {
      const uint64_t* own = first + threads * rows;
      const uint64_t* before = own - rows;
      for (size_t row = 0; row < rows; ++row)
        uneven[row] |= (own[row] - before[row]) ^ (first[rows + row] - first[row]);
    }
  }
  groups_.push_back({static_cast<uint16_t>(stints[0].thread), static_cast<uint16_t>(threads), rows});
  for (uint32_t row = 0; row < rows; ++row) {
    const auto offset_of = [&](size_t thread) {
      return static_cast<int64_t>(first[thread * rows + row] & kEntryOffset);
    };
    const int64_t stride = threads > 1 ? offset_of(1) - offset_of(0) : 0;
    if ((uneven[row] & (kEntrySite | kEntryOffset)) == 0 && stride == static_cast<int32_t>(stride)) {
      rows_.push_back({offset_of(0), static_cast<int32_t>(stride), site_in_entry(first[row])});
      continue;
    }
    rows_.push_back({std::ssize(list_), 0, site_in_entry(first[row]), 1});
    for (size_t thread = 0; thread < threads; ++thread) list_.push_back(offset_of(thread));
  }
  return threads;
}

// The next thread needs the lines that this one has touched. In a grid-stride loop those are often a large power of two
// apart, so that they all fall into one set of the host's cache, which then holds only a few of them.
[[gnu::noinline]] bool ThreadLog::crowds_cache() const {
  constexpr uint64_t kSetDistance = 32_KiB;
  if (stints_.back().end != stints_.size() * kStintEntries) return false;
  const std::span<const uint64_t> own(first_, kStintEntries);
  bool crowds = false;
  for (size_t row = 0; row < kStintEntries; ++row) {
    const SimtSite& site = sites_[site_in_entry(own[row])];
    if (site.in_gm == 0) continue;
    // Scattered accesses miss the cache anyway, and in a long stint many of them wait at once.
    const uint64_t step = (first_[kStintEntries + row] - own[row]) & kEntryOffset;
    if (step != 0 && step != site.bytes) return false;
    const auto shares_set = [&](uint64_t other) {
      const uint64_t distance = (other - own[row]) & kEntryOffset;
      return distance != 0 && distance % kSetDistance == 0;
    };
    crowds = crowds || (step != 0 && std::ranges::count_if(own, shares_set) > kShortStintEntries);
  }
  return crowds;
}

void ThreadLog::take_back_values(LocalMemory& memory) {
  std::byte* value = values_.data() + values_.size();
  for (const uint64_t* entry = state_.entry; entry-- != first_;) {
    const SimtSite& site = sites_[site_in_entry(*entry)];
    if (!site.writes() || site.stray != 0) continue;
    value -= site.bytes;
    std::swap_ranges(value, value + site.bytes,
                     memory.at(raw_ref(site.space(), static_cast<int64_t>(*entry & kEntryOffset))));
  }
}

std::span<const std::byte> ThreadLog::end_phase(SimtPhase& phase, LocalMemory& memory) {
  groups_.clear();
  rows_.clear();
  list_.clear();
  for (size_t next = 0; next < stints_.size();)
    next += add_group(std::span(stints_).subspan(next), next == 0 ? 0 : stints_[next - 1].end);
  if (keeps_values_) take_back_values(memory);
  phase.accesses = state_.entry - first_;
  phase.operations = state_.operations;
  phase.sites = sites_.size();
  phase.groups = groups_.size();
  phase.rows = rows_.size();
  phase.listed = list_.size();

  payload_.clear();
  const auto append = [this](const auto& part) {
    const std::span<const std::byte> bytes = std::as_bytes(std::span(part));
    payload_.insert(payload_.end(), bytes.begin(), bytes.end());
  };
  append(sites_);
  append(groups_);
  append(rows_);
  append(list_);
  payload_.resize(payload_.size() + phase.accesses);
  changed_memory_ = extract_changes({first_, state_.entry}, std::span(payload_).last(phase.accesses).data());
  append(values_);
  return payload_;
}

std::optional<SiteId> ThreadLog::poll_site() const {
  const auto row = std::ranges::find_if(rows_, [this](const SimtRow& it) {
    return sites_[it.site].use == SimtUse::Poll || sites_[it.site].use == SimtUse::Exchange;
  });
  return row != rows_.end() ? std::optional(sites_[row->site].site) : std::nullopt;
}

bool ThreadLog::touched_gm() const {
  return std::ranges::any_of(rows_, [this](const SimtRow& row) { return sites_[row.site].space() == Space::GM; });
}

// A plain load counts as waiting if its thread does nothing but repeat it.
bool ThreadLog::only_waits() const {
  for (const uint64_t* entry = first_; entry != state_.entry; ++entry) {
    const bool repeats = (entry != first_ && entry[-1] == *entry) || (entry + 1 != state_.entry && entry[1] == *entry);
    if (!repeats && sites_[site_in_entry(*entry)].use == SimtUse::Load) return false;
  }
  return poll_site().has_value();
}

std::optional<uint64_t> ThreadLog::hash_watched(const LocalMemory& memory) const {
  if (!poll_site() || !only_waits()) return std::nullopt;
  std::unordered_set<uint64_t> seen;
  uint64_t hash = 0;
  for (const uint64_t* entry = first_; entry != state_.entry; ++entry) {
    const SimtSite& site = sites_[site_in_entry(*entry)];
    if (site.stray != 0 || site.bytes == 0 || (site.writes() && site.use != SimtUse::Exchange)) continue;
    if (*entry >> kChangedBit != 0) return std::nullopt;
    if (!seen.insert(*entry).second) continue;
    const Ref at = raw_ref(site.space(), static_cast<int64_t>(*entry & kEntryOffset));
    hash += XXH3_64bits_withSeed(memory.at(at), site.bytes, *entry);
  }
  return hash;
}

uint64_t ThreadLog::hash() const {
  // Where many threads wait in a loop with warp calls, hardly two phases are cut at the same place.
  if (only_waits()) {
    std::vector<int64_t> places = list_;
    for (const SimtRow& row : rows_) places.push_back(row.listed != 0 ? 0 : row.first);
    std::ranges::sort(places);
    return XXH3_64bits(places.data(), (std::unique(places.begin(), places.end()) - places.begin()) * sizeof(int64_t));
  }
  return XXH3_64bits(rows_.data(), rows_.size() * sizeof(SimtRow)) ^
         XXH3_64bits(list_.data(), list_.size() * sizeof(int64_t));
}

}  // namespace ascemu
