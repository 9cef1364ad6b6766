#pragma once

#include <iosfwd>

#include "emu/analysis/player.h"

namespace ascemu::dap {

// Speaks the Debug Adapter Protocol until the client disconnects or the input ends.
void serve(std::istream& from, std::ostream& to, const PlayOptions& options);

}  // namespace ascemu::dap
