#include "emu/check/poison_origin.h"

#include <fmt/core.h>

namespace ascemu::check {

void explain_origin(const PoisonOrigin& origin, Finding& finding) {
  using Kind = PoisonOrigin::Kind;
  if (origin.kind == Kind::Untouched) {
    finding.message += ", which were never written";
    finding.fix = "write them on every path, early returns and tails included, or initialise the memory first";
    return;
  }
  const size_t at = finding.parties.size();
  Party& party = finding.parties.emplace_back(Party{origin.site, "", origin.core, origin.pipe});
  if (origin.kind == Kind::Skipped) {
    finding.message += fmt::format(", which were never computed: the call at @{} had a repeat or count of 0", at);
    finding.fix = fmt::format("check the count at @{}; a repeat of 256 wraps to 0 in a uint8_t, so split the call", at);
    party.label = "this call does nothing";
  } else if (origin.kind == Kind::Unspecified) {
    finding.message += fmt::format(", which come from bytes that the call at @{} leaves unspecified", at);
    finding.fix = origin.pipe == Pipe::MTE2
                      ? fmt::format("give the call at @{} a padding value, or keep those bytes out of the result", at)
                      : fmt::format("keep those bytes out of the result, or write them again after @{}", at);
    party.label = "this call leaves bytes unspecified";
  } else if (origin.kind == Kind::Accumulated) {
    finding.message += fmt::format(", which @{} updated atomically although nothing had cleared them", at);
    finding.fix = fmt::format(
        "clear them before @{}: with aclrtMemset, or with InitGlobalMemory and SyncAll; on a card they hold whatever "
        "was there before",
        at);
    party.label = "the atomic update is here";
  } else if (origin.kind == Kind::Register) {
    finding.message += fmt::format(", which come from a register that nothing had written when @{} used it", at);
    finding.fix =
        fmt::format("give the register a value before @{}, as with Duplicate; none outlives its function", at);
    party.label = "an uninitialised register is used here";
  } else {
    finding.message += fmt::format(", which come from {} bytes that nothing had written when @{} read them",
                                   name_of(origin.space), at);
    finding.fix = fmt::format("write those bytes before @{}, or keep them out with an exact count or mask", at);
    party.label = fmt::format("uninitialised {} is read here", name_of(origin.space));
  }
}

}  // namespace ascemu::check
