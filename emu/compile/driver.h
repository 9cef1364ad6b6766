#pragma once

#include <filesystem>
#include <iosfwd>

#include "emu/base/files.h"
#include "emu/compile/invocation.h"
#include "emu/compile/passes.h"

// The compiler driver. These throw BuildError if a tool fails, and another std::exception for a wrong call.

namespace ascemu::compile {

// Makes the invocation's product.
void build(const Invocation& invocation, std::ostream& warnings);

// Makes an executable to run at once. It lies in the cache or in `scratch`.
std::filesystem::path build_to_run(const Invocation& invocation, const TemporaryFolder& scratch,
                                   std::ostream& warnings);

}  // namespace ascemu::compile
