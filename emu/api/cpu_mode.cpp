#include "isa/op/cpu_mode.h"

#include <fmt/core.h>

#include <algorithm>

#include "emu/api/current.h"

namespace {

// A harness of this kind knows nothing of devices or error codes.
void call_for_harness(const char* name, const std::function<ascemu::Status(ascemu::System&)>& work) {
  using namespace ascemu;
  api::call([&](System& system) {
    Status status = system.set_default_device(0);
    if (status.ok()) status = work(system);
    if (status.failure == Failure::OutOfMemory || status.failure == Failure::BadArgument) {
      system.report(FindingKind::BadOperand, fmt::format("{} fails: {}", name, status.message), "");
    }
    return status;
  });
}

}  // namespace

void* AscendC::GmAlloc(size_t bytes) {
  // The vendor's mapping ends on a page, and harnesses count on room for a tail's whole block.
  bytes = ascemu::round_up(std::max<size_t>(bytes, 1), ascemu::kBlockBytes);
  void* memory = nullptr;
  call_for_harness("GmAlloc", [&](ascemu::System& system) { return system.allocate_shared(bytes, memory); });
  return memory;
}

void AscendC::GmFree(void* memory) {
  call_for_harness("GmFree", [=](ascemu::System& system) { return system.free(memory); });
}

void AscendC::SetKernelMode(KernelMode mode) {
  // The default mode leaves the choice to the kernel's code.
  constexpr ascemu::shim::Setting kTypes[] = {
      {}, {true, KERNEL_TYPE_MIX_AIC_1_0}, {true, KERNEL_TYPE_MIX_AIV_1_0}, {true, KERNEL_TYPE_MIX_AIC_1_1}};
  ascemu::shim::launch_settings().kernel_type = kTypes[static_cast<int>(mode)];
}

void ascemu_launch_on_host_memory(int64_t blocks) {
  ascemu::api::call([](ascemu::System& system) { return system.set_default_device(0); });
  ascemu::shim::launch(blocks);
  aclrtSynchronizeStream(nullptr);
}
