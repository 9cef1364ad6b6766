#pragma once

#include "isa/model/insn/simt/thread.h"

namespace ascemu::shim {

// Runs one block of threads as instructions of V. Each finds `arguments` through ascemu_simt_arguments.
ASCEMU_ENTRY void run_simt_function(SimtIndex block_size, SimtEntry entry, const void* arguments);

}  // namespace ascemu::shim

// The same for the block of a launch with a grid. The plugin makes this the body of a kernel under --enable-simt.
extern "C" ASCEMU_ENTRY void ascemu_simt_kernel(ascemu::SimtEntry entry, const void* arguments);
