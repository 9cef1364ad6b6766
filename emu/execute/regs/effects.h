#pragma once

#include "emu/execute/regs/bits.h"

// As a function executes, it logs which bytes depend on which. The passes that follow dependencies, backwards to find
// the bytes that matter and forwards to follow uninitialised ones, read only this log, so they cover every instruction.

namespace ascemu::regs {

// The registers below kFirstRegister: a mask of all lanes, a destination for nothing, and room between two phases.
inline constexpr RegId kAllLanes = 1;
inline constexpr RegId kDiscarded = 2;
inline constexpr RegId kTemporary = 3;
inline constexpr RegId kMemory = UINT16_MAX;

// Elements of `size` bytes, `step` apart, in a register or in UB. In a register, several elements have a step that is a
// group of Bits, and lie inside those groups.
struct Elements {
  int32_t at = 0;
  uint16_t size = 1;
  uint16_t step = 1;

  int64_t begin(uint32_t first) const { return int64_t{at} + first * step; }
  int64_t end(uint32_t stop) const { return begin(stop - 1) + size; }
  // The bytes of elements [first, stop) of a register.
  Bits bytes(uint32_t first, uint32_t stop) const {
    const Bits hull = Bits::range(begin(first), end(stop));
    return size >= step || stop - first == 1 ? hull : hull & Bits::pattern(step, at & (step - 1), size);
  }
  // Calls visit(first, stop) for the runs of a register's `count` elements that have a byte in `set`.
  template <class Visit>
  void for_each_run(uint32_t count, const Bits& set, Visit&& visit) const {
    if (set.all()) return visit(0U, count);
    const Bits hit = set & bytes(0, count);
    if (count == 1) return hit.any() ? visit(0U, 1U) : void();
    const int shift = std::countr_zero(step);
    const uint32_t origin = at >> shift;
    hit.groups_touched(step).for_each_run(
        [&](uint32_t begin, uint32_t end) { visit((begin >> shift) - origin, (end >> shift) - origin); });
  }
};

constexpr Elements dense(uint32_t size, int32_t at = 0) {
  return {at, static_cast<uint16_t>(size), static_cast<uint16_t>(size)};
}
constexpr Elements spaced(uint32_t size, uint32_t step, int32_t at = 0) {
  return {at, static_cast<uint16_t>(size), static_cast<uint16_t>(step)};
}

// Nowhere: the source steers the instruction, as the indices of a scatter do.
enum class Target : uint8_t { First, Second, Memory, Nowhere };

// Each of `count` elements of the target depends on the element of the source in the same place.
struct Link {
  Target target;
  Elements to;
  RegId source;
  Elements from;
  uint16_t count;
};

// In a lane-wise instruction, each group of bytes depends on the same group of its sources. A narrow type takes up only
// part of the group.
struct LaneShape {
  uint32_t group = 1;
  Bits source_bytes = Bits::every();
  Bits result_bytes = Bits::every();
  // One register for each operand, and all of one width.
  bool plain = true;
  bool reads_result = false;
  // The inactive lanes come from b.
  bool selects = false;
};

// A register instruction, or one phase of it. It reads all its sources before it writes.
struct Effect {
  // Lanes: as the LaneShape of its step says. The others have links, of which only the active bytes of the sources, or
  // of the results, may count.
  enum class Kind : uint8_t { Lanes, Links, ActiveSources, ActiveResults };

  uint32_t instruction;
  uint32_t step;
  // Which of the logged sets of active bytes; the first is all of them.
  uint32_t active;
  // Its links run up to those of the next effect.
  uint32_t first_link;
  RegId results[2];
  Kind kind;
  // The results keep the bytes that are not active, or with no such mask all of them. Otherwise those become zero.
  bool keeps;
};

// UB bytes that an instruction writes, or reads and needs.
struct Touch {
  uint32_t effect;
  uint32_t step;
  int32_t begin;
  int32_t end;

  bool operator==(const Touch&) const = default;
};

}  // namespace ascemu::regs
