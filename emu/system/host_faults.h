#pragma once

#include "emu/base/finding.h"
#include "emu/machine/global_memory.h"
#include "emu/machine/observer.h"

namespace ascemu {

// Why the machine refused a host's copy or free.
Finding explain_refused(const HostEvent& event, const GlobalMemory& gm);

}  // namespace ascemu
