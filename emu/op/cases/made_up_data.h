#pragma once

#include "emu/op/cases/case.h"

// Data for cases that state none. What an input means is guessed from the words in its name.

namespace ascemu::op {

// Whether a name has one of these parts, which are in lower case with spaces between. Case and underscores do not
// count.
bool name_has(const std::string& name, std::string_view parts);
// Whether an input can only be of whole numbers, as indices, counts and lengths are.
bool holds_indices(const ops::OpParamDef& input);
// Gives values or a range to each input that has no values.
void make_up_data(const ops::OpDef& definition, Case& call);

}  // namespace ascemu::op
