#pragma once

#include <cstdint>

namespace ascemu::bench {

// Each is done on a tile of floats, lap after lap.
enum class Operation : uint8_t { SmallAdds, ScalarLoop, Softmax, Cast, Gather, Sort };

inline constexpr uint32_t kTile = 4096;
inline constexpr uint32_t kLaps = 1000;

}  // namespace ascemu::bench
