#include "emu/check/flag_check.h"

#include <fmt/core.h>

#include "emu/machine/machine.h"

namespace ascemu::check {
namespace {

constexpr const char* kOverflowFix =
    "make the setter wait for a flag in the other direction at least every 15 sets, so that it cannot run further "
    "ahead";

Party sender_party(const RaisedSet& set, const Core& receiver) {
  return Mention{set.site, set.pipe, set.step.index}.on(*receiver.machine().cores()[set.step.core]);
}

}  // namespace

void FlagCheck::begin_launch() {
  for (auto& waits : cross_waits_) waits.clear();
}

void FlagCheck::begin_block() {
  flags_.clear();
  handovers_ = decltype(handovers_)();
}

void FlagCheck::issued(const Step& step, const Core& core) {
  if (const auto* flag = step.insn.as<SetFlag>()) {
    set(*flag, step, core);
  } else if (const auto* waiting = step.insn.as<WaitFlag>()) {
    wait(*waiting, step);
  } else if (const auto* call = step.insn.as<EventIdCall>()) {
    if (call->id < 0 || call->id >= static_cast<int32_t>(kEventIds)) return;
    flags_[{call->from, call->to, call->id}].reserved =
        call->op == EventIdOp::Reserve ? std::optional(Mention::of(step)) : std::nullopt;
  }
}

[[gnu::noinline]] void FlagCheck::report_second_set(const SetFlag& flag, State& state, const Step& step,
                                                    const Core& core) {
  state.reported = true;
  tally_.add(FindingKind::FlagMisuse, step.site, state.oldest_set.site, [&] {
    return Finding{
        .message = fmt::format("{} is set again, although nothing has waited for the set at @1", flag_name(flag)),
        .fix =
            fmt::format("add WaitFlag<HardEvent::{}_{}>({}) between the two sets, or give one another id, such as {}",
                        name_of(flag.from), name_of(flag.to), flag.id, free_id(flag.from, flag.to)),
        .parties = {party_of(step, core), state.oldest_set.on(core, "the first set, never consumed")}};
  });
}

void FlagCheck::cross_waited(const CrossWait& wait, const Step& step, const Core& core, const Clock& signalled) {
  if (wait.message) return;
  std::vector<Mention>& waits = cross_waits_[wait.counter()];
  waits.push_back(Mention::of(step));
  if (waits.size() <= kCrossCoreCounterLimit) return;
  // The counter stays within its limit only if this increment came after the wait that made room for it.
  const Mention room = waits.front();
  waits.erase(waits.begin());
  if (signalled.of_other(core.slot()).issued > room.index) return;
  const RaisedSet& set = core.last_signal();
  tally_.add(FindingKind::FlagMisuse, set.site, step.site, [&] {
    return Finding{.message = fmt::format("nothing stops cross-core flag {} from being set more than {} times before "
                                          "the wait at @1 takes the first; its counter would overflow",
                                          cross_flag_name(wait.counter()), kCrossCoreCounterLimit),
                   .fix = kOverflowFix,
                   .parties = {sender_party(set, core), party_of(step, core, "it is waited for here")}};
  });
}

void FlagCheck::end_block(const Core& core) {
  flags_.for_each([&](const Flag& flag, const State& state) {
    if (state.balance <= 0 || state.reported || flag.is_private()) return;
    tally_.add(FindingKind::FlagMisuse, state.oldest_set.site, 0, [&] {
      return Finding{
          .severity = Severity::Warning,
          .message = fmt::format("{} is still raised when the kernel ends ({} sets, {} waits), which upsets the next "
                                 "kernel on this core",
                                 flag_name(flag), state.sets, state.sets - state.balance),
          .fix = fmt::format("add WaitFlag<HardEvent::{}_{}>({}) before the kernel returns", name_of(flag.from),
                             name_of(flag.to), flag.id),
          .parties = {state.oldest_set.on(core)}};
    });
  });
}

void FlagCheck::end_launch(const Core& core) {
  for (uint32_t id = 0; id < kCrossCoreCounters; ++id) {
    const CrossCounter& counter = core.cross_counter(id);
    if (counter.raised.empty()) continue;
    const RaisedSet& set = counter.raised.front().front();
    const bool overflows = counter.raised.size() > kCrossCoreCounterLimit;
    tally_.add(FindingKind::FlagMisuse, set.site, 0, [&] {
      return Finding{.severity = overflows ? Severity::Error : Severity::Warning,
                     .message = fmt::format(
                         "cross-core flag {} is still raised on {} when the kernel ends ({} sets, {} waits), {}",
                         cross_flag_name(id), core.id().name(), counter.waits + counter.raised.size(), counter.waits,
                         overflows ? "and its counter has overflowed" : "which upsets the next kernel"),
                     .fix = fmt::format("call CrossCoreWaitFlag({}) once for each set, before the kernel returns",
                                        id < kCrossCoreIds ? id : id - kCrossCoreIds),
                     .parties = {sender_party(set, core)}};
    });
  }
}

int32_t FlagCheck::free_id(Pipe from, Pipe to) const {
  // 6 and 7 are reserved. Queues take ids from the bottom, so the top is the safer end.
  constexpr int32_t kHighestFreeId = 5;
  const auto load_of = [&](int32_t id) {
    const State& state = flags_[{from, to, id}];
    return std::pair(state.balance != 0 || state.reserved.has_value(), state.sets != 0);
  };
  int32_t best = kHighestFreeId;
  for (int32_t id = kHighestFreeId; id >= 0; --id) best = load_of(id) < load_of(best) ? id : best;
  return best;
}

std::vector<Party> FlagCheck::holders_of(const EventIdCall& call, const Core& core) const {
  std::vector<Party> parties;
  for (int32_t id = 0; id < static_cast<int32_t>(kEventIds); ++id) {
    const State& state = flags_[{call.from, call.to, id}];
    if (state.reserved) {
      parties.push_back(state.reserved->on(core, fmt::format("id {} is taken here", id)));
    } else if (state.balance > 0) {
      parties.push_back(state.oldest_set.on(core, fmt::format("id {} is set here, and not yet waited for", id)));
    }
  }
  return parties;
}

}  // namespace ascemu::check
