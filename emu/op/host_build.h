#pragma once

#include "emu/op/project.h"

namespace ascemu::op {

compile::Words with_absolute_paths(compile::Words flags);

// How the project's host code is compiled, with the user's flags last.
compile::Invocation host_invocation(const Request& request, const Project& project);

// Compiles the project's host code, `extra_sources`, and what they need of its repository, and loads it into this
// process for good. Its constructors register what it defines. Throws compile::BuildError.
void load_host_code(const Request& request, const Project& project,
                    const std::vector<std::filesystem::path>& extra_sources);

}  // namespace ascemu::op
