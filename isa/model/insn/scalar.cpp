#include "isa/model/insn/scalar.h"

#include "isa/model/insn/footprint.h"
#include "isa/model/insn/rules.h"

namespace ascemu {

void ScalarAccess::check(Rules& rules) const {
  rules.range("the access size", bytes, 1, sizeof(uint64_t));
  rules.range("the number of elements", count, 1, at.space == Space::UB ? UINT16_MAX : 1);
  if (at.space == Space::UB && !rules.generation().cores[rules.core()].spaces.contains(Space::UB)) {
    Rules::fail(FindingKind::OutOfBounds, "the address is a null pointer or a UB offset, and an AIC has no UB",
                "check the pointer, or guard the access with ASCEND_IS_AIV");
  }
  rules.operand("the address", at, {Space::GM, Space::UB, Space::SPR}, 1);
}

void ScalarLoad::touch(Footprint& footprint) const { footprint.add(Use::Read, "the address", at, bytes * count); }

void ScalarStore::touch(Footprint& footprint) const { footprint.add(Use::Write, "the address", at, bytes * count); }

}  // namespace ascemu
