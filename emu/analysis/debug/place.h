#pragma once

#include <cstdint>
#include <tuple>

#include "emu/check/overlap.h"
#include "emu/machine/core.h"

namespace ascemu::debug {

using check::Span;

// An instruction's place in the order in which the recorded run executed them, over all cores and launches.
using Ordinal = uint32_t;
inline constexpr Ordinal kMostInstructions = INT32_MAX;
// To search forwards from.
inline constexpr Ordinal kBeforeFirst = UINT32_MAX;

// A point between instructions. What the host does comes `before` the next instruction.
struct When {
  uint32_t tick = 0;

  static When before(Ordinal instruction) { return {instruction * 2}; }
  static When after(Ordinal instruction) { return {instruction * 2 + 1}; }
  Ordinal instruction() const { return tick / 2; }
  bool operator==(const When&) const = default;
};

// GM, or one memory of one core.
struct Memory {
  Space space = Space::GM;
  CoreId core;

  static Memory of(Space space, CoreId core) { return {space, space == Space::GM ? CoreId{} : core}; }
  bool operator==(const Memory&) const = default;
  bool operator<(const Memory& other) const {
    return std::tie(space, core.kind, core.number) < std::tie(other.space, other.core.kind, other.core.number);
  }
};

// The memory that an instruction of `core` means by a space, which may be that of another core in its group.
inline Memory memory_of(Space space, CoreId core, const Generation& generation) {
  if (!is_peer(space)) return Memory::of(space, core);
  const uint32_t pair = generation.vector_cores_per_cube;
  if (space == Space::AIC_L1) return {Space::L1, {CoreKind::AIC, static_cast<uint16_t>(core.number / pair)}};
  return {Space::UB, {CoreKind::AIV, static_cast<uint16_t>(core.number * pair + (space == ub_of_aiv(0) ? 0 : 1))}};
}

inline Memory memory_of(const Ref& ref, const Core& core) {
  return memory_of(ref.space, core.id(), core.memory().generation());
}

struct Place {
  Memory memory;
  Span bytes;

  int64_t size() const { return bytes.end - bytes.begin; }
  bool meets(const Place& other) const { return memory == other.memory && bytes.meets(other.bytes); }
  bool operator==(const Place& other) const {
    return memory == other.memory && bytes.begin == other.bytes.begin && bytes.end == other.bytes.end;
  }
};

}  // namespace ascemu::debug
