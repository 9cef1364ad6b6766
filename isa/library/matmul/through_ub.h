#pragma once

#include "isa/library/matmul/job.h"

// A chip with no bias table and no Fixpipe reaches L0C with its vector unit, here through the library's scratch UB.

namespace ascemu::mm {

// Starts every row of the sums of `mmad` from the bias.
void spread_bias(const Job& job, Span columns, const MatMul& mmad);
// Does what `copy` would do.
void store_through_ub(const Job& job, Span columns, const FixpipeCopy& copy);

}  // namespace ascemu::mm
