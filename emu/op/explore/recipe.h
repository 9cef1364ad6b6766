#pragma once

#include "emu/op/cases/case.h"

// How to run a case again without exploring.

namespace ascemu::op {

// What follows the folder in a call of `ascemu op`.
std::vector<std::string> op_arguments(const ops::OpDef& definition, const Case& call);
// A table of one row: its headings and its cells, on two lines.
std::string table_of_case(const ops::OpDef& definition, const Case& call);

}  // namespace ascemu::op
