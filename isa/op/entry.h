#pragma once

#include "isa/host/layout.h"
#include "isa/kernel/launch.h"

namespace ascemu::shim {

struct EntryParameter {
  bool is_pointer = false;
  // Of the value, or of what the pointer points to.
  host::Reflection type;
};

// How `ascemu op` and `ascemu launch` call a kernel that they have compiled and loaded.
struct KernelEntry {
  // Takes the address of each parameter's value. A launch must follow.
  void (*call)(void* const* values);
  Table<EntryParameter> parameters;
  // The struct that the kernel reads its tiling into, if one was asked for.
  host::Reflection tiling;
  // Its constant `__gm__` tables, and where to say that their copy in GM is.
  Table<char> tables;
  const void** tables_in_gm;
};

}  // namespace ascemu::shim
