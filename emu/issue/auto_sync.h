#pragma once

#include <algorithm>
#include <vector>

#include "emu/machine/core.h"

namespace ascemu {

// The synchronisation that the vendor's compiler inserts by itself: barriers between vector calls, and flags between S
// and V, MTE2 or MTE3, for accesses through tensors. Like that compiler it goes by whole operands, not by masks.
class AutoSync {
 public:
  // GM is kept apart, so that what is known of the chip can come back to the same state in each iteration of a loop.
  enum class Scope : uint8_t { OnChip, Gm };

  explicit AutoSync(Scope scope) : scope_(scope) {}

  void reset() { *this = AutoSync(scope_); }
  // Equal if the same instructions would get the same synchronisation.
  uint64_t digest() const;

  // The pipes whose earlier work this instruction must wait for.
  EnumSet<Pipe> conflicts_of(const Decoded& decoded) const;
  // Takes note of each instruction that is issued.
  void note(const Decoded& decoded) {
    decoded.touched.empty() ? note_sync(decoded.insn) : note_accesses(decoded.pipe, decoded.touched);
  }

 private:
  // On one line of addresses, in which each memory has a stretch for its reads and one for its writes.
  struct Range {
    int64_t begin;
    int64_t end;

    static Range of(const Access& access, bool written);
    bool meets(const Range& other) const { return other.begin < end && begin < other.end; }
    bool touches(const Range& other) const { return other.begin <= end && begin <= other.end; }
    Range hull_with(const Range& other) const { return {std::min(begin, other.begin), std::max(end, other.end)}; }
    int64_t gap_to(const Range& other) const { return std::max(other.begin - end, begin - other.end); }
  };
  static constexpr Range kNothing{INT64_MAX, INT64_MIN};
  // Accesses of one pipe that another is not yet known to wait for, oldest first.
  struct Unordered {
    std::vector<Range> ranges;
    // Of the reads and of the writes among them, or wider.
    std::array<Range, 2> hulls{kNothing, kNothing};
    // How many of them the last set of each event id covers.
    std::array<uint8_t, kEventIds + 1> published{};
    // The most of those.
    uint8_t covered = 0;

    void add(Range range, bool written);
    void join(Range* first, Range range);
    void insert(Range range);
    void forget(size_t count);
    bool overlaps(const Access& access, bool written) const;
  };

  bool is_covered(const Access& access) const {
    return access.at.auto_sync && access.use != Use::Skipped && (access.at.space == Space::GM) == (scope_ == Scope::Gm);
  }
  void note_accesses(Pipe pipe, const Footprint& touched);
  void note_sync(const Insn& insn);

  Scope scope_;
  // By the pipe that made the access, then by the pipe that would have to wait.
  EnumArray<Pipe, EnumArray<Pipe, Unordered>> unordered_;
};

}  // namespace ascemu
