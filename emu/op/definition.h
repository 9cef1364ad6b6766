#pragma once

#include "emu/op/run.h"
#include "isa/host/op_def.h"

namespace ascemu::op {

// The definition that the loaded host code has for the chip being emulated. That chip's is its only configuration.
ops::OpDef definition_for_chip(const OperatorRequest& request);

// A built-in operator may leave its attributes to a prototype inside the toolkit. If the definition has none, it gains
// these, each of the kind that its value looks like.
void declare_given_attributes(ops::OpDef& definition, const std::vector<Named>& given);

// Its inputs, outputs and attributes, one a line.
std::string describe(const ops::OpDef& definition);

}  // namespace ascemu::op
