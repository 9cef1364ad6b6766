#pragma once

#include "isa/model/insn/simt/thread.h"

namespace ascemu {

// What an atomic leaves. A value of `bytes` may be a pair of `type`. In a maximum or minimum, NaN gives way to a
// number.
uint64_t atomic_result(SimtAtomic op, DType type, uint32_t bytes, uint64_t old, uint64_t value, uint64_t compared);

}  // namespace ascemu
