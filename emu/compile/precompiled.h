#pragma once

#include <set>

#include "emu/compile/invocation.h"

// Our headers and the standard library's take most of a compilation. They are read once for each set of flags, and kept
// in the cache.

namespace ascemu::compile {

struct PrecompiledHeader {
  // For the compilation that uses it. None if it must read the headers itself.
  Words flags;
  // The files that it was made from.
  Words dependencies;
};

// `with_host_headers` adds acl and the usual standard headers.
// `command` compiles a file that includes `header`, and lacks only the names of its input and outputs. There is none if
// the header tests one of `macros_set_by_source`, since it would be read too early to see it.
PrecompiledHeader precompile(const std::filesystem::path& header, bool with_host_headers, const Words& command,
                             const std::set<std::string>& macros_set_by_source);

}  // namespace ascemu::compile
