#pragma once

#include "isa/model/insn/issue.h"

namespace ascemu::shim {

// The mask mode and the atomic mode are fields of CTRL on the card, and registers of their own here.
ASCEMU_ENTRY uint64_t read_ctrl();
ASCEMU_ENTRY void write_ctrl(uint64_t value);

}  // namespace ascemu::shim
