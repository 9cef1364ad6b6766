#pragma once

#include "emu/core/global_memory.h"
#include "emu/core/observer.h"
#include "emu/report/finding.h"

namespace ascemu {

// Why the machine refused a host's copy or free.
Finding explain_refused(const HostEvent& event, const GlobalMemory& gm);

}  // namespace ascemu
