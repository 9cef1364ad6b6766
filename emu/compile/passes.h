#pragma once

#include <stdexcept>

#include "emu/compile/cache.h"
#include "emu/compile/invocation.h"

namespace ascemu::compile {

// What the compiler or the linker said about a build that failed.
struct BuildError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// One object file with the host's code and that of each kind of core. Throws BuildError.
CompiledFile compile_file(const Invocation& invocation, const Input& source);

// The text that the host pass compiles.
std::string preprocess_file(const Invocation& invocation, const Input& source);

// Runs a tool, and returns its warnings. Throws BuildError.
std::string run_tool(const Words& command);

}  // namespace ascemu::compile
