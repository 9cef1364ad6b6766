#pragma once

#include "emu/op/cases/case.h"

namespace ascemu::op {

// Smaller forms of a case that is over the limit, the likeliest to be valid first. An axis is cut wherever its size
// occurs.
std::vector<Case> shrunk_forms(const ops::OpDef& definition, const Case& large, Number limit_bytes);

}  // namespace ascemu::op
