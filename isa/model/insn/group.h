#pragma once

#include "isa/model/insn/issue.h"

// What library code needs for a cube core to do work that its vector cores ask for. Signals of CrossMode::Message
// order the cores, and the messages themselves stay in host memory.

namespace ascemu {

// An AIV leaves one message before each signal.
void leave_message(const void* message, size_t bytes);
// Copies out the message of the signal that this core took last, and returns its sender's sub-block.
uint32_t collect_message(void* message);
// Where the kernel is now.
ASCEMU_ENTRY uint32_t calling_site();
// Until it is called with 0, this core's instructions count as issued from that site.
void issue_on_behalf_of(uint32_t site);

// Does nothing. A kernel with no stated type is typed by the kinds that it names, and library code is out of sight.
void may_issue(const InsnKind& kind);

}  // namespace ascemu

// For a __kfc_workspace__ parameter: makes it the system workspace, and returns the kernel's own part.
extern "C" void* ascemu_take_workspace(void* workspace);
