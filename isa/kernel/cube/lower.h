#pragma once

#include "isa/kernel/lower.h"
#include "isa/model/insn/cube/fractals.h"
#include "isa/model/no_buffer.h"

namespace ascemu::shim {

// Calls for the cube compile to nothing on an AIV.
template <class Instruction>
inline void issue_on_cube([[maybe_unused]] const Instruction& insn) {
  if constexpr (kOnCube) {
    issue(insn);
  } else {
    leave_to_other_core();
  }
}

// A tensor that was never given memory is a bare address, in whichever memory the instruction takes it for.
constexpr Ref taken_for(Space space, Ref operand) {
  if (operand.space == Space::UB && operand.buffer_begin == kNoBuffer) operand.space = space;
  return operand;
}

inline UnitFlag unit_flag_of(uint8_t code) {
  if (kOnCube && code == 1)
    warn(FindingKind::BadOperand, "use 0, 2 or 3", "unitFlag 1 is reserved, and counts as 0 here");
  if ((code & 2) == 0) return UnitFlag::Off;
  return (code & 1) == 0 ? UnitFlag::Keep : UnitFlag::Flip;
}

inline bool cube_saturates() {
  return kTarget.always_saturates || (get_register(Register::Ctrl) & kCtrlKeepInfNan) == 0;
}

// The low bits of `bits` that make one element, repeated to fill 32.
constexpr uint32_t fill_pattern(DType type, uint64_t bits) {
  const uint32_t width = bits_of(type);
  if (width >= 32) return static_cast<uint32_t>(bits);
  const uint32_t mask = (1U << width) - 1;
  return (static_cast<uint32_t>(bits) & mask) * (UINT32_MAX / mask);
}

}  // namespace ascemu::shim
