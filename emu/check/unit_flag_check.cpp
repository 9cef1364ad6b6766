#include "emu/check/unit_flag_check.h"

#include "isa/model/insn/cube/fixpipe.h"
#include "isa/model/insn/cube/mmad.h"

namespace ascemu::check {

void UnitFlagCheck::execute(const Step& step) {
  const bool flips = UnitFlags::flips(step.insn);
  if (flips || step.insn.as<UnitFlagReset>() != nullptr) flags_.pass(step.insn, step.id.index);
  if (flips && step.pipe == Pipe::M) last_fill_ = Mention::of(step);
}

void UnitFlagCheck::end_block(const Core& core) {
  if (last_fill_.index == 0) return;
  // The next kernel's worst case.
  MatMul whole{.c = raw_ref(Space::L0C, 0), .m = kFractalRows, .k = 1, .unit_flag = UnitFlag::Keep};
  whole.n = core.memory().size(Space::L0C) / (kFractalRows * kSumBytes);
  if (flags_.allow(Insn::of(whole))) return;
  tally_.add(FindingKind::FlagMisuse, last_fill_.site, 0, [&] {
    return Finding{.severity = Severity::Warning,
                   .message =
                       "blocks of L0C that an Mmad with unitFlag 3 filled are still full when the kernel ends, "
                       "which can hang the next kernel on this core",
                   .fix = "give the last Fixpipe of each result unitFlag 3, and make it cover all that the Mmad wrote",
                   .parties = {last_fill_.on(core, "the last such Mmad")}};
  });
}

}  // namespace ascemu::check
