#pragma once

#include "isa/model/insn/scalar.h"

namespace ascemu {

ASCEMU_ENUM(ScalarUpdate, Add, Max, Min, Exchange, CompareExchange)

// Updates one element of GM indivisibly, and leaves what it held in kOldValue.
struct ScalarAtomic : ScalarAccess {
  static constexpr const char* kName = "atomic";
  static constexpr Ref kOldValue = raw_ref(Space::SPR, 240);
  ScalarUpdate op = ScalarUpdate::Add;
  DType type = DType::I32;
  uint64_t value = 0;
  uint64_t expected = 0;

  uint64_t held(const MemoryView& memory) const;
  uint64_t updated(uint64_t old) const;

  void check(Rules& rules) const;
  void touch(Footprint& footprint) const;
  void flow(Flow& flow) const;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    ScalarAccess::fields(self, visit);
    visit("op", self.op);
    visit("type", self.type);
    visit("value", self.value);
    visit("expected", self.expected);
  }
};

}  // namespace ascemu
