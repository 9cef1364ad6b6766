#pragma once

#include <filesystem>

#include "emu/op/numbers.h"
#include "isa/host/layout.h"

// The values of a lone kernel's parameters. `label` names the argument in messages.

namespace ascemu::op {

// `option` is how the user names one of several.
std::string only_kernel_in(const std::filesystem::path& file, const char* option);

std::string scalar_bytes(const host::Reflection& type, const std::string& text, const std::string& label);
// Null if the pointer says nothing of its elements, as a GM_ADDR does.
const ElementType* pointee_of(const host::Reflection& type);
bool can_pass_as(const ElementType& given, const ElementType& pointee);

}  // namespace ascemu::op
