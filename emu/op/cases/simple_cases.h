#pragma once

#include "emu/op/cases/case.h"

namespace ascemu::op {

// A case with no shapes for each combination of types and formats that the definition lists, named after its types.
std::vector<Case> typed_cases(const ops::OpDef& definition);

// Gives plain values to the attributes that need one. There are three attempts.
void make_up_attributes(const ops::OpDef& definition, size_t attempt, Case& call);

// At most `wanted` cases that `accepts` agrees to, one for each type of the first input.
std::vector<Case> simple_cases(const ops::OpDef& definition, const std::function<bool(Case&)>& accepts, size_t wanted);
// Where an attribute says how many tensors a list has, and the case gives one, repeats that one.
void fill_lists(const ops::OpDef& definition, Case& call);

}  // namespace ascemu::op
