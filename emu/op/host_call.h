#pragma once

#include <functional>
#include <string>

#include "isa/host/graph_types.h"

namespace ascemu::op {

// Runs one of the user's host functions, and returns whether it succeeded. If it crashes, this throws a
// compile::BuildError that says where. `what` is such as "the tiling function of Sub, for x1 float16[8]".
bool call_host_code(const std::string& what, const std::function<ge::graphStatus()>& call);

}  // namespace ascemu::op
