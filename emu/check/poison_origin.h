#pragma once

#include "emu/base/finding.h"

namespace ascemu::check {

// Where uninitialised bytes come from.
struct PoisonOrigin {
  enum class Kind : uint8_t {
    // Nothing has written or read them.
    Untouched,
    // The instruction at `site` read bytes of `space` that nothing had written.
    Read,
    // The instruction at `site` would have written them, but for a count or repeat of 0.
    Skipped,
    // The instruction at `site` leaves them unspecified.
    Unspecified,
    // The instruction at `site` read lanes of a register that nothing had written.
    Register,
    // The instruction at `site` updated them atomically, in GM that nothing had written.
    Accumulated,
  };

  SiteId site = 0;
  Kind kind = Kind::Untouched;
  Space space = Space::GM;
  Pipe pipe = Pipe::S;
  CoreId core;

  // Otherwise the kernel meant to compute them, or took them from GM, where they are zeros only by luck.
  bool may_be_padding() const {
    return kind != Kind::Skipped && kind != Kind::Accumulated && (kind != Kind::Read || space != Space::GM);
  }
  // All of it but the core.
  uint64_t bits() const { return uint64_t{site} << 24 | index_of(kind) << 16 | index_of(space) << 8 | index_of(pipe); }
  bool operator==(const PoisonOrigin& other) const { return site == other.site && kind == other.kind; }
};

// Adds the origin to a finding whose message so far names the uninitialised bytes.
void explain_origin(const PoisonOrigin& origin, Finding& finding);

}  // namespace ascemu::check
