#pragma once

#include <cstring>
#include <map>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "emu/base/ids.h"
#include "emu/execute/local_memory.h"
#include "isa/model/insn/simt/phase.h"

namespace ascemu {

// Gathers the entries that threads leave, and makes phases of them. An entry is an offset, a site above it, and
// kChangedBit. A stint is what one thread does before the next has its turn.
class ThreadLog {
 public:
  explicit ThreadLog(SimtState& state) : state_(state) {}

  void begin_function(const std::byte* gm);
  // With `keeps_values`, a phase carries what its threads stored, and memory is put back as it was before it.
  void begin_phase(std::vector<uint64_t>& room, bool keeps_values);
  bool keeps_values() const { return keeps_values_; }
  bool is_full() const { return state_.entry >= full_at_ || stints_.size() >= kPhaseEntries || wants_cut_; }
  // The phase is to end with this stint.
  void cut() { wants_cut_ = true; }

  void begin_stint() { state_.entries_end = state_.entry + stint_entries_; }
  [[gnu::always_inline]] void end_stint(uint32_t thread) {
    // Filled in place: copying a temporary would wait for all of the thread's stores.
    Stint& stint = stints_.emplace_back();
    stint.thread = thread;
    stint.end = state_.entry - first_;
    if (stint_entries_ == kShortStintEntries) {
      // The host finds too little to do in a short stint while it waits for a line. Each thread asks for one.
      const uint64_t* entry = state_.entry - 1 - thread % kShortStintEntries;
      if (entry >= first_) __builtin_prefetch(gm_ + (*entry & kEntryOffset) + kPrefetchBytes);
    } else if (stints_.size() == kWarpThreads && crowds_cache()) {
      stint_entries_ = kShortStintEntries;
    }
  }

  // What a site adds to an offset to make an entry. `describe` gives a new site its line.
  template <class Describe>
  uint64_t entry_of(const SimtPlace& place, SimtSite site, Describe&& describe) {
    const auto [known, is_new] = numbers_.try_emplace(
        {&place, site.in_gm, site.stray, site.bytes, site.buffer_begin, site.buffer_end}, sites_.size());
    if (is_new) {
      site.site = describe();
      sites_.push_back(site);
      // It may stop the launch.
      if (site.stray != 0) cut();
    }
    return known->second << kSimtOffsetBits;
  }
  void add(uint64_t entry) { *state_.entry++ = entry; }
  // A thread that polls the same bytes again is waiting, and its stint ends here.
  void end_stint_if_repeated();
  void store(std::byte* to, const void* value, uint32_t bytes) {
    if (keeps_values_) values_.insert(values_.end(), to, to + bytes);
    if (std::memcmp(to, value, bytes) == 0) return;
    state_.entry[-1] |= uint64_t{1} << kChangedBit;
    std::memcpy(to, value, bytes);
  }

  // Fills in the counts of `phase`, and returns its payload.
  std::span<const std::byte> end_phase(SimtPhase& phase, LocalMemory& memory);
  // Of the phase that has just ended.
  bool changed_memory() const { return changed_memory_; }
  std::optional<SiteId> poll_site() const;
  bool is_empty() const { return rows_.empty(); }
  bool touched_gm() const;
  // Phases that may be turns of one waiting loop have the same.
  uint64_t hash() const;
  // Of the bytes that it read, as they are now. Empty unless it only waited, and changed none of them by an exchange.
  std::optional<uint64_t> hash_watched(const LocalMemory& memory) const;

 private:
  static constexpr uint32_t kPhaseEntries = uint32_t{1} << 15;
  // Threads that take turns this often walk through memory side by side, as a warp does.
  static constexpr uint32_t kStintEntries = 32;
  // Fewer than the 16 ways of most hosts' L2 cache. See `crowds_cache`.
  static constexpr uint32_t kShortStintEntries = 14;
  static constexpr int64_t kPrefetchBytes = 192;
  static constexpr uint64_t kEntryOffset = (uint64_t{1} << kSimtOffsetBits) - 1;

  struct Stint {
    uint32_t thread = 0;
    uint32_t end = 0;
  };

  // Whether a stint is that of the thread after the one before, and has `rows` entries.
  static bool follows_on(std::span<const Stint> stints, size_t index, uint32_t rows) {
    return index < stints.size() && stints[index].thread == stints[index - 1].thread + 1 &&
           stints[index].end - stints[index - 1].end == rows;
  }
  // How many of the stints pass the same sites, with equal steps from each thread's offsets to the next's. `begin` is
  // the first one's first entry.
  size_t count_even(std::span<const Stint> stints, uint32_t begin) const;
  // Returns how many stints it took.
  size_t add_group(std::span<const Stint> stints, uint32_t begin);
  bool crowds_cache() const;
  bool only_waits() const;
  void take_back_values(LocalMemory& memory);

  SimtState& state_;
  const std::byte* gm_ = nullptr;
  uint64_t* first_ = nullptr;
  uint64_t* full_at_ = nullptr;
  uint32_t stint_entries_ = kStintEntries;
  bool keeps_values_ = false;
  bool wants_cut_ = false;
  bool changed_memory_ = false;
  std::map<std::tuple<const SimtPlace*, uint8_t, uint8_t, uint8_t, uint32_t, uint32_t>, uint64_t> numbers_;
  std::vector<SimtSite> sites_;
  std::vector<Stint> stints_;
  std::vector<SimtGroup> groups_;
  std::vector<SimtRow> rows_;
  std::vector<int64_t> list_;
  // What each store replaced, and in the end what it left.
  std::vector<std::byte> values_;
  std::vector<std::byte> payload_;
};

}  // namespace ascemu
