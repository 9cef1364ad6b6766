#pragma once

#include <string>
#include <string_view>

#include "emu/compile/invocation.h"

// The makefile rules in which compilers list the headers that they read.

namespace ascemu::compile {

// What the first rule depends on.
Words parse_depfile(std::string_view text);
// `target` is already in make's syntax. Each header also gets an empty rule, so that deleting it breaks no build.
std::string format_depfile(const std::string& target, const Words& dependencies);
std::string escaped_for_make(std::string_view path);

}  // namespace ascemu::compile
