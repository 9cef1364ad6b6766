#include "emu/base/call_stack.h"

#include <execinfo.h>

#include <array>
#include <cstddef>

namespace ascemu {

std::vector<uintptr_t> call_stack(uintptr_t interrupted_at) {
  std::array<void*, 24> frames{};
  std::vector<uintptr_t> addresses(backtrace(frames.data(), frames.size()));
  for (size_t i = 0; i < addresses.size(); ++i) {
    const auto address = reinterpret_cast<uintptr_t>(frames[i]);
    // Return addresses are looked up one byte earlier.
    addresses[i] = address == interrupted_at ? address + 1 : address;
  }
  return addresses;
}

}  // namespace ascemu
