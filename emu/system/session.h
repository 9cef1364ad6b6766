#pragma once

#include <cstddef>
#include <functional>
#include <optional>

#include "emu/base/sites.h"
#include "emu/machine/observer.h"
#include "isa/model/chip/chip.h"
#include "isa/model/finding_kind.h"

// The emulated device of a running user program: one per process, made on first use from ASCEMU_OPTIONS. It prints
// findings, writes the report and sets the exit status. These functions are safe to call from any host thread.

namespace ascemu::session {

const Chip& chip();

// The call stack of the host code that is calling into the emulator.
SiteId host_site();
// The innermost frame in the user's source.
const Frame& place_of(SiteId site);

// The observer must last until the process ends.
void observe(Observer& observer);

// Null if GM is exhausted. For `tight`, see GlobalMemory::Allocation.
void* allocate(size_t bytes, bool tight = false);
// The offset of a pointer that lies in GM's address range, allocated or not.
std::optional<int64_t> gm_offset(const void* pointer);
// Frees, or copies to or from GM. A Read copies into `read_into`. If the range is not inside a live allocation, reports
// a finding and returns false.
bool apply(HostEvent event, void* read_into = nullptr);

// Runs the launch to its end. `body` is called once per core and block, on that core's stack. After a fault or a
// deadlock the process ends with status 3.
void launch(LaunchInfo info, const std::function<void(CoreKind)>& body);

// Reports an error in the host's use of the device, and ends the process with status 3.
[[noreturn]] void fail(FindingKind kind, const std::string& message, const std::string& fix);

}  // namespace ascemu::session
