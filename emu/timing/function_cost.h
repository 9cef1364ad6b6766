#pragma once

#include "emu/execute/regs/function_run.h"
#include "isa/model/chip/reg_timing.h"

namespace ascemu {

double function_cycles(const FunctionRun& function, const RegTiming& table);

}  // namespace ascemu
