#include "isa/insn/vector/clobber.h"

#include "isa/insn/footprint.h"
#include "isa/insn/rules.h"

namespace ascemu {

void Clobber::check(Rules& rules) const { rules.operand("sharedTmpBuffer", at, Space::UB); }

void Clobber::touch(Footprint& footprint) const { footprint.add_junk("sharedTmpBuffer", at, bytes); }

}  // namespace ascemu
