#include "emu/check/mutex_check.h"

#include <fmt/core.h>

#include <utility>

namespace ascemu::check {
namespace {

std::string unlock_call(const MutexCall& call) {
  return fmt::format("Mutex::Unlock<PIPE_{}>({})", name_of(call.on), call.id);
}

}  // namespace

void MutexCheck::issued(const Step& step, const Core& core) {
  if (const auto* call = step.insn.as<GetMutex>()) get(*call, step, core);
  if (const auto* call = step.insn.as<ReleaseMutex>()) release(*call, step, core);
}

void MutexCheck::get(const MutexCall& call, const Step& step, const Core& core) {
  const std::optional<Section> open = std::exchange(held_[call.id], Section{call, Mention::of(step)});
  if (!open) return;
  tally_.add(FindingKind::FlagMisuse, step.site, open->where.site, [&] {
    return Finding{
        .message = fmt::format("{} locks mutex {}, which {} has held since @1; sections of one mutex cannot nest",
                               name_of(call.on), call.id, name_of(open->call.on)),
        .fix = call.author == open->call.author
                   ? fmt::format("add {} before @0, or use another id", unlock_call(open->call))
                   : "take the id from AllocMutexID: the buffers of a queue have mutexes too",
        .parties = {party_of(step, core), open->where.on(core, "locked here")}};
  });
}

void MutexCheck::release(const MutexCall& call, const Step& step, const Core& core) {
  const std::optional<Section> open = std::exchange(held_[call.id], std::nullopt);
  if (!open) {
    return tally_.add(FindingKind::FlagMisuse, step.site, 0, [&] {
      return Finding{
          .message = fmt::format("{} unlocks mutex {}, which is not locked", name_of(call.on), call.id),
          .fix = fmt::format("add Mutex::Lock<PIPE_{}>({}) before the work that it guards", name_of(call.on), call.id),
          .parties = {party_of(step, core)}};
    });
  }
  if (open->call.on == call.on && open->call.blocking == call.blocking) return;
  tally_.add(FindingKind::FlagMisuse, step.site, open->where.site, [&] {
    return Finding{.message = fmt::format("{} unlocks mutex {}, which {} locked at @1{}", name_of(call.on), call.id,
                                          name_of(open->call.on), open->call.on == call.on ? " in the other mode" : ""),
                   .fix = fmt::format("end the section as it began, with {}", unlock_call(open->call)),
                   .parties = {party_of(step, core), open->where.on(core, "locked here")}};
  });
}

void MutexCheck::end_block(const Core& core) {
  for (const std::optional<Section>& open : held_) {
    if (!open) continue;
    tally_.add(FindingKind::FlagMisuse, open->where.site, 0, [&] {
      return Finding{.message = fmt::format("mutex {} is still locked when the kernel ends", open->call.id),
                     .fix = fmt::format("add {} on every path out of the section", unlock_call(open->call)),
                     .parties = {open->where.on(core)}};
    });
  }
}

}  // namespace ascemu::check
