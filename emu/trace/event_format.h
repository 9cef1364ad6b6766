#pragma once

#include <cstdint>

#include "emu/base/ids.h"

// What the encoder and the decoder of events agree on. docs/traces.md spells it out.

namespace ascemu {

inline constexpr uint32_t kMostChunkEvents = 65536;
inline constexpr uint32_t kMostChunkPatterns = 8192;
inline constexpr SiteId kMostSites = SiteId{1} << 22;

// An entry begins with a number that has one of these in its low bits, and an argument in the rest.
enum class EventCode : uint8_t {
  Execute,
  Enqueue,
  Advance,
  BlockBegin,
  // The argument is a BareEvent.
  Bare,
  Host,
  // These two are no events, but prepare for the next.
  SwitchCore,
  NewPattern,
};
inline constexpr unsigned kEventCodeBits = 3;

enum class BareEvent : uint8_t { BlockEnd, RoundEnd, LaunchBegin, LaunchEnd };

// The argument of the first three codes: an outcome, whether a payload follows, and then the pattern or the pipe.
inline constexpr uint64_t kOutcomeMask = 3;
inline constexpr uint64_t kHasPayload = 4;
inline constexpr unsigned kSubjectShift = 3;

}  // namespace ascemu
