#pragma once

#include "isa/model/chip/chip.h"

namespace ascemu {

// Whose tables of types apply to an instruction. The high-level functions are written once, in the instructions of
// dav-2201, so steps on their own memory keep those types on the older chip.
constexpr Arch arch_for_types(const Generation& generation, Space dst, Space src) {
  return generation.unified() && (dst == Space::WORK || src == Space::WORK) ? Arch::Dav2201 : generation.arch;
}

}  // namespace ascemu
