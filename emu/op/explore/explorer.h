#pragma once

#include "emu/op/cases/sequel.h"

namespace ascemu::op {

// Tries `count` further cases of an operator, in rounds that each learn from the last, and shrinks those that fail.
// The rounds have a fixed length, so the cases do not depend on how many run at a time.
std::unique_ptr<Sequel> make_explorer(const Subject& subject, const SuiteOptions& options, size_t count);

}  // namespace ascemu::op
