#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

// The emulator's one handler of the signals of a crash. What is not ours goes to the handler that was there before.

namespace ascemu {

// While any exists, the handler is installed, and a crash in kernel code stops its core with a finding.
class CrashHandlers {
 public:
  CrashHandlers();
  ~CrashHandlers();
  CrashHandlers(const CrashHandlers&) = delete;
};

// For each thread that runs kernels: lets the handler run after a stack overflow.
void catch_kernel_crashes();

struct HostCrash {
  int signal = 0;
  const void* address = nullptr;
  uintptr_t pc = 0;
};

// Installs the handler for good. `action` hears of each crash outside a kernel, and returns true to try again.
void on_host_crash(bool (*action)(const HostCrash& crash));

struct CaughtCrash {
  int signal = 0;
  std::vector<uintptr_t> stack;
};

// Runs the user's host code. If that crashes it is abandoned, with no destructor run.
std::optional<CaughtCrash> catch_crash(const std::function<void()>& work);

}  // namespace ascemu
