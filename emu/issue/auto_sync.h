#pragma once

#include <algorithm>
#include <vector>

#include "emu/machine/core.h"

namespace ascemu {

// The synchronisation that the vendor's compiler inserts by itself: barriers between vector calls, and flags between S
// and V, MTE2 or MTE3, for accesses through tensors. Like that compiler it goes by whole operands, not by masks.
class AutoSync {
 public:
  // GM is kept apart, so that scattered accesses there do not blur what is known of the chip.
  enum class Scope : uint8_t { OnChip, Gm };

  explicit AutoSync(Scope scope) : scope_(scope) {}

  void begin_block(const Generation& generation);
  // The pipes whose earlier work this instruction must wait for.
  EnumSet<Pipe> conflicts_of(Pipe pipe, const Footprint& touched) const;
  // These take note of the instructions that are issued: those that touch memory, and the others.
  void note_accesses(Pipe pipe, const Footprint& touched);
  [[gnu::always_inline]] void note_sync(const Insn& insn) {
    const auto involves_s = [](const Flag& flag) { return flag.from == Pipe::S || flag.to == Pipe::S; };
    if (const auto* set = insn.as<SetFlag>(); set != nullptr && involves_s(*set)) {
      Unordered& unordered = unordered_[set->from][set->to];
      unordered.covered = unordered.published[id_slot(*set)] = unordered.ranges.size();
    } else if (const auto* wait = insn.as<WaitFlag>(); wait != nullptr && involves_s(*wait)) {
      Unordered& unordered = unordered_[wait->from][wait->to];
      unordered.forget(unordered.published[id_slot(*wait)]);
    } else if (const auto* barrier = insn.as<Barrier>()) {
      unordered_[barrier->on][barrier->on].forget_all();
    } else if (insn.as<BarrierAll>() != nullptr) {
      forget_all();
    }
  }

 private:
  // On one line of addresses, in which each memory has a stretch for its reads and one for its writes.
  struct Range {
    int64_t begin;
    int64_t end;
    // The buffer or allocation of the access that began it.
    uint32_t buffer;

    static Range of(const Access& access, bool written);
    bool meets(const Range& other) const { return other.begin < end && begin < other.end; }
    bool touches(const Range& other) const { return other.begin <= end && begin <= other.end; }
    Range hull_with(const Range& other) const {
      return {std::min(begin, other.begin), std::max(end, other.end), buffer};
    }
    int64_t gap_to(const Range& other) const { return std::max(other.begin - end, begin - other.end); }
  };
  static constexpr Range kNothing{INT64_MAX, INT64_MIN, 0};
  // Past this many, a range is widened to take the new one in, which errs towards more synchronisation.
  static constexpr size_t kMostRanges = 24;
  // Accesses of one pipe that another is not yet known to wait for, oldest first.
  struct Unordered {
    std::vector<Range> ranges;
    // Of the reads and of the writes among them, or wider.
    std::array<Range, 2> hulls{kNothing, kNothing};
    // How many of them the last set of each event id covers.
    std::array<uint8_t, kEventIds + 1> published{};
    // The most of those.
    uint8_t covered = 0;

    // A guess at the range that takes in the next access, by a hash of its buffer.
    std::array<uint8_t, 16> guesses{};

    void add(Range range, bool written, Scope scope);
    // Returns the place of the range that took it in.
    size_t add_unguessed(Range range);
    void join(Range* first, Range range);
    void insert(Range range);
    void forget(size_t count) { count == ranges.size() ? forget_all() : forget_some(count); }
    void forget_some(size_t count);
    void forget_all() {
      if (ranges.empty()) return;
      ranges.clear();
      hulls = {kNothing, kNothing};
      published = {};
      covered = 0;
    }
    bool overlaps(Range range) const;
  };

  bool is_covered(const Access& access) const {
    return access.at.auto_sync && access.use != Use::Skipped && (access.at.space == Space::GM) == (scope_ == Scope::Gm);
  }
  static size_t id_slot(const Flag& flag) { return flag.is_private() ? kEventIds : flag.id; }
  void forget_all();

  Scope scope_;
  // The pipes that it orders each pipe against, in both directions.
  EnumArray<Pipe, std::span<const Pipe>> partners_;
  // By the pipe that made the access, then by the pipe that would have to wait.
  EnumArray<Pipe, EnumArray<Pipe, Unordered>> unordered_;
};

}  // namespace ascemu
