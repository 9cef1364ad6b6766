#pragma once

#include "emu/regs/function_run.h"
#include "isa/chip/reg_timing.h"

namespace ascemu {

double function_cycles(const FunctionRun& function, const RegTiming& table);

}  // namespace ascemu
