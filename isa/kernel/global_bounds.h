#pragma once

#include "isa/kernel/lower.h"

namespace ascemu::shim {

// Where the pointer of a GlobalTensor came from, and the size that the kernel stated. See gm_origin.h.
struct GlobalBounds {
  GlobalBounds() = default;
  // `bytes` is 0 if no size was stated.
  [[gnu::always_inline]] GlobalBounds(const volatile void* start, int64_t bytes)
      : granule(origin_granule(start)), address(reinterpret_cast<uintptr_t>(start)) {
    const uint64_t stated = reinterpret_cast<uintptr_t>(start) - ascemu_gm_base + bytes - granule * kGmGranuleBytes;
    if (granule != 0 && bytes > 0 && stated <= UINT32_MAX) end = stated;
  }

  [[gnu::always_inline]] Ref ref_to(const volatile void* pointer) const {
    const auto bits = reinterpret_cast<uintptr_t>(pointer);
    const bool bounded = static_cast<uint32_t>(bits) == address;
    return {Space::GM, false, false, bounded ? granule : 0, bounded ? end : 0, gm_offset_of(bits)};
  }

  uint32_t granule = 0;
  uint32_t end = 0;
  // The bounds hold only while the tensor's address has these low bits, since a kernel may assign to it.
  uint32_t address = 0;
};

}  // namespace ascemu::shim
