#pragma once

#include <cstdint>
#include <vector>

namespace ascemu {

// The innermost return addresses of this thread, for a SiteTable. A signal handler passes where the signal struck.
std::vector<uintptr_t> call_stack(uintptr_t interrupted_at = 0);

}  // namespace ascemu
