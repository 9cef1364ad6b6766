#pragma once

#include "isa/model/ref.h"

// What a Ref in GM knows of where its pointer came from. `buffer_begin` is the number of the granule that the original
// pointer lay in, and `buffer_end` is where the size given to SetGlobalBuffer ends, counted from the start of that
// granule. Each is 0 if it is not known.

namespace ascemu {

// An allocation that begins one has it to itself.
inline constexpr int64_t kGmGranuleBytes = int64_t{1} << 21;

constexpr int64_t origin_granule_start(const Ref& at) { return at.buffer_begin * kGmGranuleBytes; }
constexpr int64_t stated_end(const Ref& at) {
  return at.buffer_end == 0 ? INT64_MAX : origin_granule_start(at) + at.buffer_end;
}

}  // namespace ascemu
