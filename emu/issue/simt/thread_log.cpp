#include "emu/issue/simt/thread_log.h"

#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace ascemu {
namespace {

constexpr uint64_t kEntryOffset = (uint64_t{1} << kSimtOffsetBits) - 1;
constexpr uint64_t kEntrySite = uint64_t{kMostSimtSites - 1} << kSimtOffsetBits;

uint16_t site_in_entry(uint64_t entry) { return entry >> kSimtOffsetBits; }

// Whether each entry is as far from the one `rows` before it as that is from the one before.
bool goes_on_evenly(std::span<const uint64_t> entries, size_t rows) {
  const uint64_t* before = entries.data() - rows;
  const uint64_t* earlier = before - rows;
  uint64_t bends = 0;
  for (size_t i = 0; i < entries.size(); ++i) bends |= entries[i] - 2 * before[i] + earlier[i];
  return (bends & (kEntrySite | kEntryOffset)) == 0;
}

}  // namespace

void ThreadLog::begin_function() {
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

void ThreadLog::store(std::byte* to, const void* value, uint32_t bytes) {
  if (keeps_values_) values_.insert(values_.end(), to, to + bytes);
  if (std::memcmp(to, value, bytes) == 0) return;
  state_.entry[-1] |= uint64_t{1} << kChangedBit;
  std::memcpy(to, value, bytes);
}

size_t ThreadLog::add_group(std::span<const Stint> stints, uint32_t begin) {
  const uint32_t rows = stints[0].end - begin;
  if (rows == 0) return 1;
  const uint64_t* first = first_ + begin;
  // For each row, the bits in which any step from one thread's offset to the next differs from the first step.
  std::array<uint64_t, kStintEntries> uneven{};
  const auto is_alike = [&](size_t index) {
    return stints[index].thread == stints[0].thread + index && stints[index].end == begin + (index + 1) * rows;
  };
  size_t threads = 1;
  const auto take_one = [&] {
    if (threads == stints.size() || !is_alike(threads)) return false;
    const uint64_t* own = first + threads * rows;
    const uint64_t* before = own - rows;
    uint64_t differences = 0;
    for (size_t row = 0; row < rows; ++row) differences |= own[row] ^ before[row];
    if ((differences & kEntrySite) != 0) return false;
    for (size_t row = 0; row < rows; ++row) uneven[row] |= (own[row] - before[row]) ^ (first[rows + row] - first[row]);
    ++threads;
    return true;
  };
  // Most threads only carry on the steps of the first two, which one pass over a warp's entries shows.
  const auto take_warp = [&] {
    const size_t most = std::min<size_t>(threads + kWarpThreads, stints.size());
    size_t end = threads;
    while (end < most && is_alike(end)) ++end;
    if (end == threads || !goes_on_evenly({first + threads * rows, first + end * rows}, rows)) return false;
    threads = end;
    return true;
  };
  if (take_one()) {
    while (take_warp()) {
    }
    while (take_one()) {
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
bool ThreadLog::crowds_cache() const {
  constexpr int64_t kSetDistance = 32_KiB;
  if (groups_.empty() || groups_.front().threads < kWarpThreads) return false;
  const std::span<const SimtRow> rows(rows_.data(), groups_.front().rows);
  // Scattered accesses miss the cache anyway, and in a long stint many of them wait at once.
  const auto is_scattered = [this](const SimtRow& row) { return row.listed != 0 && sites_[row.site].in_gm != 0; };
  if (std::ranges::any_of(rows, is_scattered)) return false;
  return std::ranges::any_of(rows, [&](const SimtRow& row) {
    const auto shares_set = [&row](const SimtRow& other) {
      return other.listed == 0 && other.first != row.first && (other.first - row.first) % kSetDistance == 0;
    };
    return row.listed == 0 && row.stride == sites_[row.site].bytes &&
           std::ranges::count_if(rows, shares_set) > kShortStintEntries;
  });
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
  if (stint_entries_ != kShortStintEntries && crowds_cache()) stint_entries_ = kShortStintEntries;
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
  const std::span<std::byte> changed = std::span(payload_).last(phase.accesses);
  std::transform(first_, state_.entry, changed.data(),
                 [](uint64_t entry) { return static_cast<std::byte>(entry >> kChangedBit); });
  changed_memory_ = !changed.empty() && std::memchr(changed.data(), 1, changed.size()) != nullptr;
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

uint64_t ThreadLog::hash() const {
  // Where many threads wait in a loop with warp calls, hardly two phases are cut at the same place.
  const auto only_watches = [this](const SimtRow& row) { return sites_[row.site].use != SimtUse::Load; };
  if (poll_site() && std::ranges::all_of(rows_, only_watches)) {
    std::vector<int64_t> places = list_;
    for (const SimtRow& row : rows_) places.push_back(row.listed != 0 ? 0 : row.first);
    std::ranges::sort(places);
    return XXH3_64bits(places.data(), (std::unique(places.begin(), places.end()) - places.begin()) * sizeof(int64_t));
  }
  return XXH3_64bits(rows_.data(), rows_.size() * sizeof(SimtRow)) ^
         XXH3_64bits(list_.data(), list_.size() * sizeof(int64_t));
}

}  // namespace ascemu
