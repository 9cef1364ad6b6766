#pragma once

#include <cstddef>
#include <span>

namespace ascemu::process {

// For a system call that has failed with EFAULT. Reports the host code if the buffer is GM or guarded pinned memory.
void explain_bad_buffer(std::span<const std::byte> buffer);

}  // namespace ascemu::process
