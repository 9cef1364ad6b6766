#pragma once

#include "isa/host/registry.h"
#include "isa/kernel/keywords.h"

// What the functions behind ACLRT_LAUNCH_KERNEL are made of.

namespace ascemu::shim {

struct Pointee {
  const void* address;

  template <class T>
  operator T() const {
    return *static_cast<const T*>(address);
  }
};

}  // namespace ascemu::shim

#define ASCEMU_MARK_WORKSPACE(kernel, parameter) \
  ASCEMU_AT_LOAD = (::ascemu::shim::mark_workspace(#kernel, #parameter), true);
