#pragma once

#include <span>

#include "emu/op/request.h"
#include "emu/op/writers.h"

namespace ascemu::op {

// Reads results back, saves them, and prints how they compare. Returns false if one differs.
bool deliver_results(std::span<Buffer> buffers, const Writers& writers, const Tolerance& tolerance);

}  // namespace ascemu::op
