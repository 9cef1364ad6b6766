#pragma once

#include <cstdint>

namespace AscendC {

enum class RoundMode : uint8_t {
  CAST_NONE,
  CAST_RINT,
  CAST_FLOOR,
  CAST_CEIL,
  CAST_ROUND,
  CAST_TRUNC,
  CAST_ODD,
  CAST_HYBRID,
  // Only Simt::Cast takes these two, which are CAST_RINT and CAST_TRUNC.
  CAST_EVEN,
  CAST_ZERO,
  UNKNOWN = 0xff,
};

}  // namespace AscendC
