#pragma once

#include "emu/machine/core.h"

namespace ascemu {

inline constexpr uint64_t kNeverRepeats = 0;

// A hash of all that auto sync and the on-chip checks know of a step, which leaves out scalar operands and addresses in
// GM. It is kNeverRepeats where they also depend on data or on other cores.
uint64_t signature_of(const Decoded& decoded);

}  // namespace ascemu
