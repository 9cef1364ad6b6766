#pragma once

#include <span>

#include "emu/op/request.h"
#include "emu/op/writers.h"

namespace ascemu::op {

// The elements of a result that are not what was expected.
struct Mismatches {
  int64_t count = 0;
  // By their place in C order, the furthest outside the tolerance first.
  std::vector<int64_t> worst;
  double relative = 0;
  double absolute = 0;
};

// The two have as many elements, and may differ in type. NaN equals NaN.
Mismatches compare(const Tensor& actual, const Tensor& expected, const Tolerance& tolerance);

// Reads results back, saves them, and prints how they compare. Returns false if one differs.
bool deliver_results(std::span<Buffer> buffers, const Writers& writers, const Tolerance& tolerance);

}  // namespace ascemu::op
