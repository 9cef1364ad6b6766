#include <algorithm>
#include <cstdio>

#include "isa/include/register/tilingdata_base.h"

namespace ascemu::host {

void save_tiling(const char* name, const void* tiling, size_t bytes, size_t alignment, void* buffer, size_t capacity) {
  if (buffer == nullptr || capacity + alignment <= bytes) {
    std::fprintf(stderr, "ascemu: error: %s::SaveToBuffer needs %zu bytes, and the buffer has %zu\n", name, bytes,
                 buffer == nullptr ? 0 : capacity);
    return;
  }
  std::memcpy(buffer, tiling, std::min(bytes, capacity));
}

}  // namespace ascemu::host
