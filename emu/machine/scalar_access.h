#pragma once

#include "emu/execute/insn.h"
#include "isa/model/insn/scalar.h"

namespace ascemu {

// Null unless it is a load or a store of the scalar unit.
inline const ScalarAccess* scalar_access_of(const Insn& insn) {
  if (const auto* load = insn.as<ScalarLoad>()) return load;
  return insn.as<ScalarStore>();
}

}  // namespace ascemu
