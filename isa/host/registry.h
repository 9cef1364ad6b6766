#pragma once

#include <cstdint>

#include "isa/host/layout.h"

// How an operator's tiling structs and template arguments make themselves known to `ascemu op`.

#define ASCEMU_PASTE_EXPANDED(a, b) a##b
#define ASCEMU_PASTE(a, b) ASCEMU_PASTE_EXPANDED(a, b)
// Declares a variable only for its initialiser to run.
#define ASCEMU_AT_LOAD [[maybe_unused]] static const auto ASCEMU_PASTE(ascemu_at_load_, __COUNTER__)

namespace ascemu::host {

// The struct that the tiling function is filling in.
void note_tiling_struct(const Reflection& tiling);
// `owner` is an operator's type, that with "_KEY" after it, or a made-up name for a nested struct.
bool register_tiling_struct(const char* owner, const Reflection& tiling);

}  // namespace ascemu::host
