#pragma once

#include "isa/kernel/vector/lower_lanes.h"
#include "isa/model/insn/vector/spr.h"

namespace ascemu::shim {

inline Ref ub_pointer(const void* pointer) { return local_ref(Space::UB, pointer); }

// Waits for the vector pipe, and reads a register that it leaves results in.
inline uint64_t read_vector_result(const Ref& at) {
  if (kNoVector) return 0;
  order_pipes(Pipe::V, Pipe::S);
  return load<uint64_t>(at);
}

}  // namespace ascemu::shim
