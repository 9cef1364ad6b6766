#pragma once

#include <cstdint>

namespace ascemu::bench {

// Each is done on a tile of floats, iteration after iteration.
enum class Operation : uint8_t { WanderingAdds, ScalarLoop, Softmax, Cast, Gather, Sort };

inline constexpr uint32_t kTile = 4096;
inline constexpr uint32_t kIterations = 1000;

// How far one operand of WanderingAdds is shifted in this iteration, so that the iterations form no loop.
constexpr uint32_t shift_in(uint32_t iteration) { return (iteration * iteration * 2654435761U >> 26) * 64; }

}  // namespace ascemu::bench
