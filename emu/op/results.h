#pragma once

#include <span>

#include "emu/op/request.h"
#include "emu/op/writers.h"

namespace ascemu::op {

// Reads results back, saves them, and prints how they compare. Returns false if one differs.
bool deliver_results(std::span<Buffer> buffers, const Writers& writers, const Tolerance& tolerance);
// Whether one of the worst elements of a result of this process was an infinity or a NaN in place of a number.
bool has_met_overflow();

}  // namespace ascemu::op
