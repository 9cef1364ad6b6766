#include "emu/check/state_check.h"

#include <fmt/core.h>

#include <bit>
#include <utility>

#include "isa/model/insn/marker.h"
#include "isa/model/insn/scalar.h"

namespace ascemu::check {

void StateCheck::issued(const Step& step, const Core& core) {
  if (const auto* write = step.insn.as<SetRegister>()) {
    set_at_[write->which] = Mention::of(step);
    changed_ = changed_ | write->which;
  } else if (const auto* surprise = step.insn.as<UnexpectedState>()) {
    const Mention& cause = set_at_[surprise->which];
    tally_.add(FindingKind::StateLeak, step.site, cause.site, [&] {
      const bool mask = surprise->which == Register::MaskMode;
      return Finding{
          .severity = Severity::Warning,
          .message = fmt::format("{} at @1{}",
                                 mask ? "this call passes a mask and a repeat count, but the mask is still in the "
                                        "counter mode set"
                                      : fmt::format("this call does not expect the {} set", name_of(surprise->which)),
                                 changed_.contains(surprise->which) ? "" : ", by an earlier kernel"),
          .fix = mask ? "call SetMaskNorm() and ResetMask() once the code at @1 is done with counter mode"
                      : "restore it once the code at @1 is done",
          .parties = {party_of(step, core), cause.on(core, "the mode is set here")}};
    });
  }
}

void StateCheck::end_block(const Core& core) {
  if (core.registers()[Register::AtomicOp] != index_of(AtomicOp::None)) {
    report_left_on(Register::AtomicOp,
                   "the atomic mode enabled here is still on when the kernel ends; the next launch inherits it, and "
                   "its stores would combine with what is in GM",
                   "call SetAtomicNone() on every path out of the kernel", core);
  }
  if (core.registers()[Register::MaskMode] != index_of(MaskMode::Bits)) {
    report_left_on(Register::MaskMode,
                   "the counter mode set here is still on when the kernel ends; the next launch inherits it",
                   "call SetMaskNorm() on every path out of the kernel", core);
  }
  // Bit 48 is left out, since ResetCtrlSpr does not give it the value that a launch starts with.
  constexpr uint64_t kModes = kCtrlKeepFp8Nan | kCtrlSaturateIntegers | kCtrlWrapCasts | kCtrlGlobalSaturation;
  const uint64_t now = core.registers()[Register::Ctrl];
  const uint64_t left = (now ^ std::exchange(ctrl_, now)) & (now ^ power_on_registers()[Register::Ctrl]) & kModes;
  if (left == 0) return;
  report_left_on(Register::Ctrl,
                 fmt::format("bit {} of CTRL is still changed when the kernel ends; the next launch inherits it, and "
                             "would saturate differently",
                             std::countr_zero(left)),
                 "save it with GetCtrlSpr, and put it back on every path out of the kernel", core);
}

void StateCheck::report_left_on(Register which, const std::string& message, const char* fix, const Core& core) {
  if (!changed_.contains(which)) return;
  tally_.add(FindingKind::StateLeak, set_at_[which].site, 0, [&] {
    return Finding{.severity = Severity::Warning, .message = message, .fix = fix, .parties = {set_at_[which].on(core)}};
  });
}

}  // namespace ascemu::check
