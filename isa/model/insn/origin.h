#pragma once

#include "isa/model/insn/issue.h"

// Bounds belong to where a pointer came from, not to where it lands.

// The address that `pointer` was computed from, as far as the compiler plugin can trace it. Otherwise its own.
extern "C" [[gnu::const]] uintptr_t ascemu_origin_of(const volatile void* pointer) noexcept;

namespace ascemu {

// The kernel has taken a pointer to this tensor of `bytes`, for a vector function.
void note_ub_pointer(const Ref& tensor, uint32_t bytes);
// The buffers that such pointers came from are no more.
void forget_ub_pointers();

}  // namespace ascemu
