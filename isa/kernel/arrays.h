#pragma once

#include "isa/model/insn/issue.h"

// Variables that are declared in on-chip memory. The compiler plugin gives each its offset.

namespace ascemu::shim {

// Where the running kernel's variables in this memory end.
uint32_t arrays_end(Space space);

// The operand, with the bounds of the variable that it starts in.
Ref within_array(Ref operand);

}  // namespace ascemu::shim

extern "C" {
// A kernel begins with a call for each entry of its table. `core` is a CoreKind.
ASCEMU_ENTRY void ascemu_define_array(const ascemu::LocalArray* table, uint64_t index, uint64_t core);
// The address of every `extern __ubuf__` array.
void* ascemu_dynamic_ub();
}
