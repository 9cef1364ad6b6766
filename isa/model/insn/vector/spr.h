#pragma once

#include "isa/model/ref.h"

// Where the registers that vector instructions write lie in Space::SPR.

namespace ascemu::spr {

// One bit for each lane of a repeat. Some forms of vsel keep a scalar or a UB offset here instead.
inline constexpr Ref kCompareMask = raw_ref(Space::SPR, 0);
inline constexpr uint32_t kCompareMaskBytes = 16;

// These four hold 8 bytes each.
inline constexpr Ref kAccumulator = raw_ref(Space::SPR, 16);
inline constexpr Ref kMaxMin = raw_ref(Space::SPR, 24);
inline constexpr Ref kGatherMaskCount = raw_ref(Space::SPR, 32);
// Four uint16_t, one for each list.
inline constexpr Ref kMergeSortCounts = raw_ref(Space::SPR, 40);

// AR, which counts the bytes that Squeeze has kept; 8 bytes.
inline constexpr Ref kAddress = raw_ref(Space::SPR, 248);

}  // namespace ascemu::spr
