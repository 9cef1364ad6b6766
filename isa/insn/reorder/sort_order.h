#pragma once

#include <algorithm>
#include <cstring>

#include "isa/insn/footprint.h"
#include "isa/insn/reorder/sort.h"

// The order of records, which the flow and the execution of sorting share.

namespace ascemu {

// An integer that orders as the half or float at `score` does. The zeros are equal, and NaN is above infinity.
inline int32_t sort_key(DType type, const std::byte* score) {
  uint32_t bits = 0;
  if (type == DType::F16) {
    std::memcpy(&bits, score, 2);
    bits <<= 16;
  } else {
    std::memcpy(&bits, score, 4);
  }
  const int32_t infinity = type == DType::F16 ? 0x7c000000 : 0x7f800000;
  const auto magnitude = static_cast<int32_t>(bits & 0x7fffffff);
  if (magnitude > infinity) return infinity + 1;
  return bits >> 31 != 0 ? -magnitude : magnitude;
}

// Calls visit(record) in merged order for the first `counts` records of each list, `skip` bytes on.
template <class Visit>
void for_each_merged(const VMerge& merge, const VMerge::Counts& counts, const MemoryView& memory, int64_t skip,
                     Visit&& visit) {
  const std::byte *next[VMerge::kLists] = {}, *end[VMerge::kLists] = {};
  // The key of each list's next record, above two bits that favour the earlier list.
  int64_t heads[VMerge::kLists];
  const DType type = merge.type;
  const auto head = [&](uint32_t list) {
    return next[list] == end[list] ? INT64_MIN : int64_t{sort_key(type, next[list])} * 4 + (3 - list);
  };
  for (uint32_t list = 0; list < VMerge::kLists; ++list) {
    if (counts.of[list] != 0) {
      next[list] = memory.at(merge.lists[list] + skip);
      end[list] = next[list] + counts.of[list] * kRecordBytes;
    }
    heads[list] = head(list);
  }
  for (int64_t left = counts.total(); left > 0; --left) {
    const uint32_t list = ~std::max(std::max(heads[0], heads[1]), std::max(heads[2], heads[3])) & 3;
    visit(next[list]);
    next[list] += kRecordBytes;
    heads[list] = head(list);
  }
}

}  // namespace ascemu
