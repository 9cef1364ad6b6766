#pragma once

#include <string>

#include "isa/model/chip/chip.h"

namespace ascemu {

namespace shim {
struct Kernel;
}

// Drops the call that this thread made last, instead of launching it. Null if that was not a kernel.
const shim::Kernel* take_packed_kernel();

// The default chip of the generation that the running program was compiled for.
const Chip& default_chip();

// "add" or "ops::add<half, 8>", from a kernel's symbol.
std::string readable_kernel_name(const char* symbol);

}  // namespace ascemu
