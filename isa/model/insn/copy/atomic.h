#pragma once

#include "isa/model/insn/kind.h"
#include "isa/model/registers.h"

namespace ascemu {

// How a store combines with what GM already holds.
struct AtomicMode {
  AtomicOp op = AtomicOp::None;
  DType type = DType::F32;

  bool on() const { return op != AtomicOp::None; }
  // For a store that starts at `dst`, in runs of `run_bytes`.
  void check(Rules& rules, const Ref& dst, int64_t run_bytes) const;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("op", self.op);
    visit("type", self.type);
  }
};

}  // namespace ascemu
