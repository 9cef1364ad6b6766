#include "isa/model/insn/vector/clobber.h"

#include "isa/model/insn/footprint.h"
#include "isa/model/insn/rules.h"

namespace ascemu {

void Clobber::check(Rules& rules) const { rules.operand("sharedTmpBuffer", at, {Space::UB, Space::FB}); }

void Clobber::touch(Footprint& footprint) const { footprint.add_poison("sharedTmpBuffer", at, bytes); }

}  // namespace ascemu
