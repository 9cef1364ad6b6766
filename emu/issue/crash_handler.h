#pragma once

namespace ascemu {

// From now on, a crash in kernel code on this thread stops its core with a finding.
void catch_kernel_crashes();

// What to do before the process dies of a crash outside any kernel.
void on_host_crash(void (*action)(int signal));

}  // namespace ascemu
