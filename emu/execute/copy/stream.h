#pragma once

#include <cstddef>

namespace ascemu {

// A memcpy that leaves the destination out of the host's caches, and so need not read it first. It needs no
// fence: threads hand cores to one another through locked instructions, which drain these stores.
void copy_past_caches(std::byte* to, const std::byte* from, size_t bytes);

}  // namespace ascemu
