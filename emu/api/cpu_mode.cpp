#include <fmt/core.h>

#include <map>
#include <mutex>

#include "emu/system/session.h"
#include "isa/op/cpu_mode.h"

namespace {

namespace session = ascemu::session;
using ascemu::HostEvent;

std::mutex host_memory_mutex;
// The sizes of what GmAlloc has returned.
std::map<const std::byte*, size_t> host_memory;

}  // namespace

void* AscendC::GmAlloc(size_t bytes) {
  // The vendor's mapping ends on a page, and harnesses count on room for a tail's whole block.
  bytes = ascemu::round_up(std::max<size_t>(bytes, 1), ascemu::kBlockBytes);
  void* memory = session::allocate(bytes);
  if (memory == nullptr) {
    session::fail(ascemu::FindingKind::BadOperand, fmt::format("GmAlloc has no room for {} more bytes", bytes), "");
  }
  const std::lock_guard lock(host_memory_mutex);
  host_memory.emplace(static_cast<std::byte*>(memory), bytes);
  return memory;
}

void AscendC::GmFree(void* memory) {
  const std::optional<int64_t> offset = session::gm_offset(memory);
  if (!offset) session::fail(ascemu::FindingKind::BadOperand, "GmFree got a pointer that is not from GmAlloc", "");
  session::apply({.kind = HostEvent::Kind::Free, .offset = *offset});
  const std::lock_guard lock(host_memory_mutex);
  host_memory.erase(static_cast<std::byte*>(memory));
}

void AscendC::SetKernelMode(KernelMode mode) {
  // The default mode leaves the choice to the kernel's code.
  constexpr ascemu::shim::Setting kTypes[] = {
      {}, {true, KERNEL_TYPE_MIX_AIC_1_0}, {true, KERNEL_TYPE_MIX_AIV_1_0}, {true, KERNEL_TYPE_MIX_AIC_1_1}};
  ascemu::shim::launch_settings().kernel_type = kTypes[static_cast<int>(mode)];
}

// Nobody sees the host's stores, so all of this memory counts as written just before the launch.
void ascemu_launch_on_host_memory(int64_t blocks) {
  const std::lock_guard lock(host_memory_mutex);
  for (const auto& [memory, bytes] : host_memory) {
    const std::vector<std::byte> contents(memory, memory + bytes);
    session::apply({.kind = HostEvent::Kind::Write,
                    .offset = *session::gm_offset(memory),
                    .bytes = static_cast<int64_t>(bytes),
                    .data = contents});
  }
  ascemu::shim::launch(blocks);
}
