#include "emu/check/race_text.h"

#include <fmt/core.h>

#include "emu/machine/bounds.h"
#include "emu/machine/machine.h"

namespace ascemu::check {
namespace {

bool auto_sync_can_order(Pipe a, Pipe b) {
  const EnumSet<Pipe> with_scalar{Pipe::V, Pipe::MTE2, Pipe::MTE3};
  return (a == Pipe::V && b == Pipe::V) || (a == Pipe::S && with_scalar.contains(b)) ||
         (b == Pipe::S && with_scalar.contains(a));
}

std::string fix_in_core(const Race& race, const FlagCheck& flags) {
  const Pipe from = race.earlier.where.pipe;
  const Pipe to = race.later.where.pipe;
  const Core& core = race.later.core;
  if (from == to) return fmt::format("add PipeBarrier<PIPE_{}>(); before @0, to wait for @1", name_of(to));
  if (!core.machine().chip().generation.cores[core.id().kind].flag_targets[from].contains(to)) {
    return "add PipeBarrier<PIPE_ALL>(); before @0, to wait for @1";
  }
  return fmt::format(
      "add SetFlag<HardEvent::{0}_{1}>(EVENT_ID{2}); WaitFlag<HardEvent::{0}_{1}>(EVENT_ID{2}); before @0, "
      "or set after @1 and wait before @0",
      name_of(from), name_of(to), flags.free_id(from, to));
}

std::string fix_across_cores(const Race& race) {
  const Pipe from = race.earlier.where.pipe;
  const std::string publish =
      from == Pipe::S && race.earlier.use != Use::Read
          ? "; a scalar store needs DataCacheCleanAndInvalid and DataSyncBarrier before the flag"
          : "";
  const bool same_kind = race.earlier.core.id().kind == race.later.core.id().kind;
  if (race.space != Space::GM && same_kind)
    return "give each AIV its own part of L1: add GetSubBlockIdx() to the offset";
  if (race.space != Space::GM) {
    return fmt::format(
        "add CrossCoreSetFlag<2, PIPE_{}>(id) after @1 and CrossCoreWaitFlag<2, PIPE_{}>(id) before @0{}",
        name_of(from == Pipe::S ? Pipe::V : from), name_of(race.later.where.pipe),
        race.earlier.use == Use::Read ? "; in a loop, also set it once before the first turn" : "");
  }
  if (race.earlier.where.site == race.later.where.site) {
    if (race.earlier.block == race.later.block) {
      return "give each vector core of a block bytes of its own: add GetSubBlockIdx() to the offset at @0";
    }
    return "give each block bytes of its own: check the offset and the length at @0";
  }
  const char* direction =
      race.earlier.use == Use::Read ? "; swap the two lines if @1 is meant to read the new bytes" : "";
  if (!same_kind) {
    return fmt::format(
        "add CrossCoreSetFlag<2, PIPE_{}>(id) after @1 and CrossCoreWaitFlag(id) before @0, or "
        "SyncAll<false>() between them if the cores are in different groups{}",
        name_of(from == Pipe::S ? Pipe::MTE3 : from), publish + direction);
  }
  const Machine& machine = race.later.core.machine();
  if (race.same_bytes) return "let only one block store these bytes";
  if (machine.launch().blocks > machine.groups()) {
    return fmt::format(
        "give each block bytes of its own, or do @0 in a second launch: with more than {} blocks, some start only when "
        "others have ended, so no barrier can join them",
        machine.groups());
  }
  // Plain SyncAll() leaves the cube cores out, and dav-2002 has only the software form.
  const char* barrier = machine.chip().generation.unified()          ? "SyncAll(gmWorkspace, ubWorkspace)"
                        : race.later.core.id().kind == CoreKind::AIC ? "SyncAll<false>()"
                                                                     : "SyncAll()";
  return fmt::format("put {} between @1 and @0 on every core, or give each block bytes of its own{}", barrier, publish);
}

// Points at a flag that looks as if it orders the two, and says why it does not.
void explain_flags(const Race& race, const FlagCheck& flags, Finding& finding) {
  const Pipe from = race.earlier.where.pipe;
  const Pipe to = race.later.where.pipe;
  const uint64_t access = race.earlier.where.index;
  const Core& core = race.later.core;
  const FlagCheck::Handover& direct = flags.last_handover(from, to);
  if (direct.wait.index > access && direct.set.index < access) {
    finding.message += fmt::format("; the {}_{} set at @2 comes before that last use", name_of(from), name_of(to));
    finding.parties.push_back(direct.set.on(core, "this set covers only the work above it"));
    finding.fix += "; or move the set at @2 below @1";
    return;
  }
  for (const Pipe other : kAll<Pipe>) {
    const FlagCheck::Handover& handover = flags.last_handover(other, to);
    if (other == from || handover.set.index < access) continue;
    finding.message += fmt::format("; the flag that {} waits for at @2 comes from {}, not from {}", name_of(to),
                                   name_of(other), name_of(from));
    finding.parties.push_back(handover.wait.on(core, fmt::format("this waits for {} only", name_of(other))));
    return;
  }
}

void explain_in_core(const Race& race, const FlagCheck& flags, const BufferCheck* buffers, Finding& finding) {
  const Pipe from = race.earlier.where.pipe;
  const Pipe to = race.later.where.pipe;
  if (from == to) {
    finding.message += race.earlier.use != Use::Read && race.later.use != Use::Read
                           ? "; work on one pipe overlaps, so the earlier write may land last"
                           : "; work on one pipe overlaps";
  }
  if (auto_sync_can_order(from, to) && race.earlier.thread.empty() &&
      !(race.earlier.auto_sync && race.later.auto_sync)) {
    finding.message += race.earlier.auto_sync || race.later.auto_sync ? "; auto sync does not see raw pointers"
                                                                      : "; auto sync is off, or sees no tensor here";
  }
  if (buffers == nullptr) return;
  const BufferCheck::Buffer* buffer = buffers->at(race.space, race.bytes.begin);
  const bool in_queue = buffer != nullptr && buffer->defined.owner == BufferOwner::Queue;
  const EnumSet<Pipe> ordered =
      in_queue ? EnumSet(buffer->defined.producer, buffer->defined.consumer) : EnumSet<Pipe>();
  if (from != to && in_queue && !(ordered.contains(from) && ordered.contains(to))) {
    finding.message +=
        fmt::format("; this queue orders {} and {}, not {} against {}", name_of(buffer->defined.producer),
                    name_of(buffer->defined.consumer), name_of(from), name_of(to));
  } else if (from != to) {
    explain_flags(race, flags, finding);
  }
  if (buffer != nullptr) {
    finding.parties.push_back(buffer->defined_at.on(
        race.later.core,
        fmt::format("the bytes are at offset {} of the {}-byte buffer made here",
                    race.bytes.begin - buffer->defined.begin, buffer->defined.end - buffer->defined.begin)));
  }
}

}  // namespace

const char* verb_of(Use use) {
  return use == Use::Read ? "reads" : use == Use::Atomic ? "atomically updates" : "writes";
}

std::string describe_bytes(Space space, Span bytes, const Machine& machine) {
  const GlobalMemory::Allocation* allocation = space == Space::GM ? machine.gm().nearest(bytes.begin) : nullptr;
  if (allocation == nullptr) return fmt::format("{} bytes {}..{}", name_of(space), bytes.begin, bytes.end);
  return fmt::format("bytes {}..{} of {}", bytes.begin - allocation->offset, bytes.end - allocation->offset,
                     literal(name_allocation(*allocation, machine.launch())));
}

Finding describe_race(const Race& race, const FlagCheck& flags, const BufferCheck* buffers) {
  const RaceSide& earlier = race.earlier;
  const RaceSide& later = race.later;
  const bool one_core = &earlier.core == &later.core && earlier.block == later.block;
  const auto actor = [one_core](const RaceSide& side) {
    const std::string pipe = side.thread.empty() ? name_of(side.where.pipe) : side.thread;
    return one_core ? pipe : fmt::format("{} of block {} ({})", pipe, side.block, side.core.id().name());
  };
  Finding finding{
      .message = fmt::format("{} {} {}, which {} {} at @1, and nothing orders the two", actor(later),
                             verb_of(later.use), describe_bytes(race.space, race.bytes, later.core.machine()),
                             actor(earlier), verb_of(earlier.use)),
      .fix = one_core ? fix_in_core(race, flags) : fix_across_cores(race),
      .parties = {later.where.on(later.core),
                  earlier.where.on(earlier.core, fmt::format("{} {} them here", actor(earlier), verb_of(earlier.use)))},
      .bytes = ByteRange{race.space, race.bytes.begin, race.bytes.end}};
  if (one_core) explain_in_core(race, flags, buffers, finding);
  if (one_core && race.later_call) {
    const std::string at_call = fmt::format("before @{}", finding.parties.size());
    for (size_t at = 0; (at = finding.fix.find("before @0", at)) != std::string::npos;)
      finding.fix.replace(at, at_call.size(), at_call);
    finding.parties.push_back(race.later_call->on(later.core, "the function is called here"));
  }
  if (race.same_bytes) {
    finding.severity = Severity::Warning;
    finding.message += "; on this input both store the same bytes";
  } else if (!one_core) {
    return finding;
  } else if (earlier.where.pipe == Pipe::S && earlier.use == Use::Read && later.where.pipe == Pipe::V) {
    finding.severity = Severity::Warning;
    finding.message += "; a vector call that takes the value read cannot overtake the read";
  } else if (race.space == Space::FB && earlier.where.pipe == later.where.pipe && later.use == Use::Read) {
    finding.severity = Severity::Warning;
    finding.message += "; the manual has a barrier here, though published kernels do without";
  } else if (earlier.where.pipe == Pipe::MTE1 && later.where.pipe == Pipe::MTE1 && race.space != Space::L1) {
    finding.severity = Severity::Warning;
    finding.message += "; the vendor's examples rely on these loads landing in order";
  }
  return finding;
}

}  // namespace ascemu::check
