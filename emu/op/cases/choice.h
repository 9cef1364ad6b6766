#pragma once

#include "emu/op/cases/suite.h"
#include "emu/op/loaded_operator.h"

namespace ascemu::op {

// The cases of an operator that a run takes, from its tables, its tiling tests or its definition.
std::vector<Case> choose_cases(const Subject& subject, const LoadedOperator& loaded, const OperatorRequest& request,
                               const SuiteOptions& options);
// Those of its rows and tiling tests that are meant for the chip, untried.
std::vector<Case> stated_cases(const Subject& subject, const LoadedOperator& loaded, const OperatorRequest& request);

}  // namespace ascemu::op
