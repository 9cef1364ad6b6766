#pragma once

#include <map>
#include <set>
#include <vector>

#include "emu/base/sites.h"

namespace ascemu {

// The source frames of return addresses in this process. Those in the emulator itself, or without lines, have none.
std::map<uintptr_t, std::vector<Frame>> symbolize(const std::set<uintptr_t>& return_addresses);

}  // namespace ascemu
