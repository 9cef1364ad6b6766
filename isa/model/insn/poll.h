#pragma once

#include "isa/model/insn/marker.h"

// Markers that tell a poll of GM from a read that races. See also Polling.

namespace ascemu {

// The next copy from GM is a poll of the shim's own.
struct PollAhead : Marker {
  static constexpr const char* kName = "poll_ahead";
};

// What a kernel does as long as a read gives the old value: goes on, or reads again from GM or from its scalar cache.
ASCEMU_ENUM(Reread, Never, FromGm, FromCache)

// The emulator has tried that for the read at this marker's site. It holds for the core until the next such marker.
struct PollVerdict : Marker {
  static constexpr const char* kName = "poll_verdict";
  Reread reread = Reread::Never;
  // Where in GM the next read sees a write that the loop would not have waited for, if anywhere.
  int64_t unawaited = -1;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("reread", self.reread);
    visit("unawaited", self.unawaited);
  }
};

}  // namespace ascemu
