#pragma once

#include <functional>

namespace ascemu::test {

// Runs the body once with each instruction set that this processor has, down to portable code.
void for_each_simd_target(const std::function<void()>& body);

}  // namespace ascemu::test
