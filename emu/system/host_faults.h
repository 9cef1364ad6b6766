#pragma once

#include "emu/base/finding.h"
#include "emu/machine/global_memory.h"
#include "emu/machine/observer.h"
#include "emu/system/pinned_memory.h"

namespace ascemu {

// Why the machine refused a host's copy or free.
Finding explain_refused(const HostEvent& event, const GlobalMemory& gm);
// Host code at `site` has used a device pointer as its own.
Finding explain_dereference(int64_t offset, SiteId site, const GlobalMemory& gm);
// Host code at `site` has touched pinned memory that a stream may still be using.
Finding explain_early_access(const PinnedMemory::Guard& guard, SiteId site);

}  // namespace ascemu
