#pragma once

#include <cstddef>

#include "isa/model/insn/copy/atomic.h"

namespace ascemu {

// Stores `bytes` at `gm`: plainly if the mode is off, else combined with what is there. The core keeps instructions
// with Use::Atomic in their footprint from running at the same time.
void store_to_gm(const AtomicMode& mode, std::byte* gm, const std::byte* values, size_t bytes);

}  // namespace ascemu
