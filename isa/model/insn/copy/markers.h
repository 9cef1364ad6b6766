#pragma once

#include "isa/model/insn/marker.h"

namespace ascemu {

// Empties the cache through which a GridCopy reads GM. Only the checker models that cache.
struct GridCacheDrop : Marker {
  static constexpr const char* kName = "nd_dma_dci";
};

// Never issued. The calls that copy to GM name it, since the kinds of their copies serve both directions.
struct CopiesToGm : Marker {
  static constexpr const char* kName = "copies_to_gm";
};

}  // namespace ascemu
