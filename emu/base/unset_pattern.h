#pragma once

#include <cstdint>

namespace ascemu {

// What a watched member holds until it is set. Its low half is a signalling NaN and no plausible size, and its low byte
// is no bool.
inline constexpr uint64_t kUnsetPattern = 0xc5e1'93d7'ffa9'3cb6;

}  // namespace ascemu
