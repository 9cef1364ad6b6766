#pragma once

#include <cstdint>

namespace ascemu {

// The Ref::buffer_begin of a tensor that was declared and never given memory. No real buffer starts there.
inline constexpr uint32_t kNoBuffer = 1;

}  // namespace ascemu
