#pragma once

#include "emu/op/project.h"
#include "emu/op/request.h"

namespace ascemu::op {

// Compiles a file of tiling tests, with its repository's helpers, into a library. Tests that do not compile are left
// out.
std::filesystem::path build_test_library(const std::filesystem::path& file, const Project& project,
                                         const Request& request);
// Where the repository's build would put the program that holds these tests, as they find their data files from there.
std::filesystem::path test_program_for(const std::filesystem::path& file);

}  // namespace ascemu::op
