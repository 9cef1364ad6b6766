#pragma once

#include "emu/analysis/debug/catalog.h"
#include "emu/execute/stated_type.h"
#include "emu/machine/core.h"

// Memory has no types and no shapes. These work them out from the instructions that use it.

namespace ascemu::debug {

// Adds what a step tells to `launch.hints`. `type` is that of the data that it moves.
void note_data_hints(const Step& step, const Core& core, std::optional<DType> type, Launch& launch);

// That of the load or store of threads which made an access.
std::optional<DType> type_in_threads(const Step& step, const Access& access);

// Whether what an access has just written holds a NaN.
bool holds_nan(const Access& access, DType type, const std::byte* memory);

}  // namespace ascemu::debug
