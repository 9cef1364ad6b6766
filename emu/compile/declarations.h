#pragma once

#include <set>
#include <string>
#include <vector>

#include "emu/compile/source_text.h"

// Declarations that mean more to the vendor's compiler than to Clang, since it knows address spaces and which side a
// function runs on. They are marked before preprocessing, with the macros of isa/kernel/keywords.h.

namespace ascemu::compile {

// Functions that exist both for the host and for the device, each as its qualified name and its number of parameters.
using Twins = std::set<std::string>;

Twins find_twins(const std::vector<const SourceText*>& files);

// The text with the same lines, and with marks on: variables in on-chip memory; the device's half of each twin; a
// specialisation on an address space; and a void* that a launch passes for a typed pointer.
std::string with_declarations_marked(const SourceText& file, const Twins& twins);

}  // namespace ascemu::compile
