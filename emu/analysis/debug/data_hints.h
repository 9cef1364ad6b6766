#pragma once

#include "emu/analysis/debug/catalog.h"
#include "emu/machine/core.h"

// Memory has no types and no shapes. These work them out from the instructions that use it.

namespace ascemu::debug {

// The type of an instruction's result or sources, if it names one. A copy does not.
std::optional<DType> stated_type(const Insn& insn, Use use);

// Adds what a step tells to `launch.hints`. `type` is that of the data that it moves.
void note_data_hints(const Step& step, const Core& core, std::optional<DType> type, Launch& launch);

// Whether what an access has just written holds a NaN.
bool holds_nan(const Access& access, DType type, const std::byte* memory);

}  // namespace ascemu::debug
