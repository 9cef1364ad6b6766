#pragma once

#include "emu/op/cases/case.h"
#include "emu/op/loaded_operator.h"

namespace ascemu::op {

// What --compile-only builds: each combination of types in the definition, with each tiling key of the kernel.
std::vector<Case> compiled_cases(const LoadedOperator& loaded);

}  // namespace ascemu::op
