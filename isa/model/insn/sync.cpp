#include "isa/model/insn/sync.h"

#include "isa/model/insn/rules.h"

namespace ascemu {
namespace {

void check_cross_core_id(uint32_t id, bool one_to_one, const Rules& rules) {
  const Generation& generation = rules.generation();
  if (generation.unified() || (one_to_one && !generation.linked_cores)) {
    Rules::fail(FindingKind::Unsupported,
                format_text("%s has no cross-core %s", generation.name, generation.unified() ? "flags" : "mode 4"));
  }
  const uint32_t ids = kCrossCoreIds * (one_to_one && rules.core() == CoreKind::AIC ? 2 : 1);
  if (id >= ids) {
    Rules::fail(FindingKind::FlagMisuse, format_text("cross-core flag id %u is outside 0 to %u", id, ids - 1),
                "use an id in that range; SyncAll takes 11 to 14");
  }
}

}  // namespace

void Flag::check(Rules& rules) const {
  if (is_private()) return;
  if (id < 0 || id >= static_cast<int32_t>(kEventIds)) {
    Rules::fail(FindingKind::FlagMisuse,
                format_text("event id %d of %s_%s is outside 0 to %u; the card keeps only its low bits", id,
                            name_of(from), name_of(to), kEventIds - 1),
                "take the id from AllocEventID or FetchEventID, or pick one from 0 to 5");
  }
  if (!rules.generation().cores[rules.core()].flag_targets[from].contains(to)) {
    Rules::fail(FindingKind::FlagMisuse,
                format_text("an %s has no flag from %s to %s", name_of(rules.core()), name_of(from), name_of(to)),
                "chain two flags through a third pipe, or use PipeBarrier<PIPE_ALL>()");
  }
}

void CrossSet::check(Rules& rules) const {
  if (mode == CrossMode::Message) return rules.range("id", id, 0, 2 * kCrossCoreIds - 1);
  check_cross_core_id(id, mode == CrossMode::OneToOne, rules);
  if (after == Pipe::S && mode != CrossMode::OneToOne) {
    Rules::fail(FindingKind::FlagMisuse, "a cross-core flag cannot be set from PIPE_S",
                "name the pipe whose work the other cores wait for, such as PIPE_MTE3 or PIPE_FIX");
  }
  if (mode == CrossMode::VectorPair && rules.core() == CoreKind::AIC) {
    Rules::fail(FindingKind::FlagMisuse, "mode 1 joins the two AIVs of a group, and cannot be set on an AIC",
                "guard the call with ASCEND_IS_AIV");
  }
}

void CrossWait::check(Rules& rules) const { check_cross_core_id(id, one_to_one && !message, rules); }

void MutexCall::check(Rules& rules) const {
  if (!rules.generation().has_mutexes) {
    Rules::fail(FindingKind::Unsupported, format_text("%s has no mutexes", rules.generation().name));
  }
  if (id >= kMutexIds) {
    Rules::fail(FindingKind::FlagMisuse, format_text("mutex id %u is outside 0 to %u", id, kMutexIds - 1),
                format_text("take the id from AllocMutexID, or pick one from 0 to %u", kFreeMutexIds - 1));
  }
}

}  // namespace ascemu
