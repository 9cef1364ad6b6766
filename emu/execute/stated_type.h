#pragma once

#include <optional>

#include "emu/execute/insn.h"

namespace ascemu {

// The type of an instruction's result or sources, if it names one. A copy does not.
std::optional<DType> stated_type(const Insn& insn, Use use);

}  // namespace ascemu
