#pragma once

#include <string>
#include <vector>

namespace ascemu {

// Runs a program found on PATH, with no shell, and returns its standard output. Throws std::system_error if it cannot
// be started.
std::string output_of(const std::vector<std::string>& command);

}  // namespace ascemu
