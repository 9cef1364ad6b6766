#pragma once

#include <algorithm>
#include <cstring>
#include <vector>

#include "isa/model/insn/footprint.h"
#include "isa/model/insn/reorder/sort.h"

// The order of records, which the flow and the execution of sorting share.

namespace ascemu {

// An integer that orders as the half or float at `score` does. The zeros are equal, and a NaN lies beyond the
// infinity of its sign.
inline int32_t sort_key(DType type, const std::byte* score) {
  uint32_t bits = 0;
  if (type == DType::F16) {
    std::memcpy(&bits, score, 2);
    bits <<= 16;
  } else {
    std::memcpy(&bits, score, 4);
  }
  const int32_t infinity = type == DType::F16 ? 0x7c000000 : 0x7f800000;
  const int32_t magnitude = std::min(static_cast<int32_t>(bits & 0x7fffffff), infinity + 1);
  return bits >> 31 != 0 ? -magnitude : magnitude;
}

// The UB offsets, in merged order, of the first `counts` records of each list, `skip` bytes on.
std::vector<uint32_t> merged_order(const VMerge& merge, const VMerge::Counts& counts, const MemoryView& memory,
                                   int64_t skip);

}  // namespace ascemu
