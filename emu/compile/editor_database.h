#pragma once

#include "emu/compile/invocation.h"

namespace ascemu::compile {

// Adds the source's entry to a compile_commands.json, or replaces it. Parallel builds may share the file.
void record_for_editors(const std::filesystem::path& database, const std::filesystem::path& source,
                        const Words& command);

}  // namespace ascemu::compile
