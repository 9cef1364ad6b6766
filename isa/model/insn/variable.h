#pragma once

#include "isa/model/insn/marker.h"

namespace ascemu {

// The scalar unit reads or writes a global variable, which all cores share. It lies in the host's memory, so this only
// tells of the access. The payload is the variable's name.
struct VariableAccess : Marker {
  static constexpr const char* kName = "variable";
  uint64_t offset = 0;
  uint64_t bytes = 0;
  bool writes = false;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("offset", self.offset);
    visit("bytes", self.bytes);
    visit("writes", self.writes);
  }
};

}  // namespace ascemu

// The compiler plugin calls this before each such access.
extern "C" void ascemu_variable_access(const char* name, uint64_t offset, uint64_t bytes, bool writes);
