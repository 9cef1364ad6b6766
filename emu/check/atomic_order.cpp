#include "emu/check/atomic_order.h"

#include <fmt/core.h>

#include "emu/check/overlap.h"
#include "isa/model/insn/copy/copy.h"
#include "isa/model/insn/cube/fixpipe.h"

namespace ascemu::check {
namespace {

bool adds_floats(const Insn& insn) {
  const auto* copy = insn.as<BurstCopy>();
  const auto* fixpipe = insn.as<FixpipeCopy>();
  const AtomicMode mode = copy != nullptr ? copy->atomic : fixpipe != nullptr ? fixpipe->atomic : AtomicMode{};
  return mode.op == AtomicOp::Add && is_float(mode.type);
}

}  // namespace

void AtomicOrder::check(const Access& access, const Step& step, const Core& core, const LocalClock& known) {
  if (!adds_floats(step.insn) || noted_.contains(step.site)) return;
  for (const Sum& earlier : std::span(latest_).first(std::min(added_, latest_.size()))) {
    if (earlier.where.pipe != step.pipe || known.done[step.pipe] >= earlier.where.index ||
        earlier.where.index == step.id.index || !hull_of(earlier.access).meets(hull_of(access)) ||
        !shared_bytes(earlier.access, access)) {
      continue;
    }
    noted_.insert(step.site);
    const auto describe = [&] {
      return Finding{.severity = Severity::Note,
                     .message =
                         "this core adds floats to the same bytes here and at @1 in no fixed order, so the "
                         "last bits of the sum can differ from run to run",
                     .fix = fmt::format("if the result must be repeatable, put PipeBarrier<PIPE_{}>() between the two",
                                        name_of(step.pipe)),
                     .parties = {party_of(step, core), earlier.where.on(core, "the earlier sum")}};
    };
    return tally_.add(FindingKind::Race, step.site, earlier.where.site, describe, Severity::Note);
  }
  latest_[added_++ % latest_.size()] = {access, Mention::of(step)};
}

}  // namespace ascemu::check
