#pragma once

#include <span>

#include "emu/timing/records.h"
#include "emu/timing/timing.h"
#include "isa/model/chip/chip.h"

namespace ascemu {

// Plays the records of all cores forward together, and uses them up. Fills in all but `launch` and `end`.
LaunchTiming simulate(const Chip& chip, std::span<CoreRecords> cores, SpoolStore& store, bool keep_steps);

}  // namespace ascemu
