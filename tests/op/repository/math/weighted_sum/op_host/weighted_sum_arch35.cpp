#include <cstdint>

namespace optiling {

uint32_t tile_for_registers() { return 1; }

}  // namespace optiling
