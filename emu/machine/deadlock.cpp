#include "emu/machine/deadlock.h"

#include <fmt/core.h>

#include <algorithm>

#include "emu/machine/core.h"
#include "emu/machine/machine.h"

namespace ascemu {
namespace {

// One pipe that cannot go on.
struct Stall {
  // Lower is nearer to the cause.
  enum class Rank : uint8_t { NeverSet, Polling, BehindAnother, Bystander };

  Party party;
  Rank rank = Rank::Bystander;
  std::string fix;
  // Fewer sets than waits have been issued, which explains any cycle that it is in.
  bool lacks_sets = false;
  // The near miss, or the set that is stuck in another queue.
  std::optional<Party> related;
  // The pipe that would have to move first.
  std::optional<std::pair<CoreSlot, Pipe>> needs;
  uint32_t cores = 1;
};

Party party_at(const Core& core, Pipe pipe, uint64_t index, SiteId site, std::string label) {
  return {site, std::move(label), core.id(), pipe, {core.slot(), index}};
}

bool is_stuck(const Core& core, Pipe pipe) { return !core.queue(pipe).empty(); }

void find_near_miss(const Core& core, const WaitFlag& wait, Stall& stall) {
  int best = 0;
  core.flags().for_each([&](const Flag& flag, const EventFlag& state) {
    if (state.raised.empty()) return;
    const bool same_pipes = flag.from == wait.from && flag.to == wait.to;
    const bool reversed = flag.from == wait.to && flag.to == wait.from;
    const bool same_id = flag.id == wait.id;
    const bool shares_pipe = flag.from == wait.from || flag.to == wait.to;
    const int likeness = same_pipes ? 4 : reversed ? 2 + (same_id ? 1 : 0) : shares_pipe && same_id ? 1 : 0;
    if (likeness <= best) return;
    best = likeness;
    const RaisedSet& set = state.raised.back();
    stall.related = party_at(core, flag.from, set.step.index, set.site,
                             fmt::format("near miss: this sets {}, which nothing waits for", flag_name(flag)));
    stall.fix =
        fmt::format("make the set at @1 and the wait at @0 name the same event and id: one has {}, the other {}",
                    flag_name(flag), flag_name(wait));
  });
}

template <class Kind>
uint64_t count_queued(const Core& core, Pipe pipe, const Flag& flag) {
  return std::ranges::count_if(core.queue(pipe), [&flag](const Queued& queued) {
    const auto* it = queued.insn().template as<Kind>();
    return it != nullptr && it->from == flag.from && it->to == flag.to && it->id == flag.id;
  });
}

void explain_flag_wait(const Core& core, const WaitFlag& wait, Stall& stall) {
  const uint64_t sets = core.flags()[wait].waits + count_queued<SetFlag>(core, wait.from, wait);
  const uint64_t waits = core.flags()[wait].waits + count_queued<WaitFlag>(core, wait.to, wait);
  const std::string name = wait.is_private() ? name_of(wait.from) : flag_name(wait);
  stall.party.label = fmt::format("{} waits for {}", name_of(wait.to), name);
  stall.fix = "break the cycle: issue one of the sets ahead of the wait that blocks its pipe";
  stall.lacks_sets = sets < waits;
  if (stall.lacks_sets) {
    stall.party.label += fmt::format(", which has had {} sets for {} waits", sets, waits);
    stall.fix = fmt::format("issue SetFlag<HardEvent::{}_{}>({}) once for each wait, on every path", name_of(wait.from),
                            name_of(wait.to), wait.id);
  }
  for (const Queued& queued : core.queue(wait.from)) {
    const auto* set = queued.insn().as<SetFlag>();
    if (set == nullptr || set->to != wait.to || set->id != wait.id) continue;
    stall.rank = Stall::Rank::BehindAnother;
    stall.needs = {core.slot(), wait.from};
    stall.related = party_at(core, wait.from, queued.index, queued.site,
                             fmt::format("its set is queued here, behind the wait that blocks {}", name_of(wait.from)));
    return;
  }
  stall.rank = Stall::Rank::NeverSet;
  find_near_miss(core, wait, stall);
}

// Some of the senders have set the flag. Returns a core that has not.
const Core* find_absent_sender(const Core& core, uint32_t id, Stall& stall) {
  for (const auto& [key, gathering] : core.machine().signals().gatherings()) {
    const Meeting& meeting = gathering.meeting;
    if (meeting.counter != id || std::count(meeting.receivers.begin(), meeting.receivers.end(), core.slot()) == 0)
      continue;
    const auto absent =
        std::find_if(gathering.arrived.begin(), gathering.arrived.end(), [](const auto& sets) { return sets.empty(); });
    if (gathering.present != 0) {
      stall.party.label +=
          fmt::format("; only {} of {} cores have set it again", gathering.present, meeting.senders.size());
    }
    return core.machine().cores()[meeting.senders[absent - gathering.arrived.begin()]];
  }
  const Meeting partners = meeting_of({CrossMode::CubeAndVectors}, core);
  return partners.receivers.empty() ? nullptr : core.machine().cores()[partners.receivers.front()];
}

void explain_message_wait(const Core& core, Stall& stall) {
  const bool serves = core.id().kind == CoreKind::AIC;
  stall.party.label = serves ? "the AIC waits for Matmul calls from its AIVs" : "a Matmul call waits for the AIC";
  stall.rank = serves ? Stall::Rank::BehindAnother : Stall::Rank::NeverSet;
  stall.fix = "let the AIC and both AIVs reach REGIST_MATMUL_OBJ, and call GetTensorC or End before waiting for a core";
}

// "3 cores have finished, first aiv5 (block 5)", or nothing. With a kind, only such cores count.
std::string describe_finished(const Machine& machine, std::optional<CoreKind> kind) {
  const auto has_finished = [kind](const Core* core) {
    return !core->in_block() && core->id().kind == kind.value_or(core->id().kind);
  };
  const auto count = std::ranges::count_if(machine.cores(), has_finished);
  if (count == 0) return {};
  const Core& first = **std::ranges::find_if(machine.cores(), has_finished);
  const std::string name = fmt::format("{} (block {})", first.id().name(), first.block());
  return count == 1 ? name + " has finished" : fmt::format("{} cores have finished, first {}", count, name);
}

void explain_barrier_wait(const Core& core, const CrossWait& wait, Stall& stall) {
  const Machine& machine = core.machine();
  const bool vectors_only = std::ranges::any_of(machine.signals().gatherings(), [&](const auto& entry) {
    return core.id().kind == CoreKind::AIV && entry.first.mode == CrossMode::AllOfKind && entry.first.id == wait.id;
  });
  const std::string finished = describe_finished(machine, vectors_only ? std::optional(CoreKind::AIV) : std::nullopt);
  stall.party.label = fmt::format("{} waits at a SyncAll", name_of(wait.holds));
  stall.rank = Stall::Rank::NeverSet;
  if (!vectors_only && (machine.launch().cube_ratio == 0 || machine.launch().vector_ratio == 0)) {
    stall.party.label += " for cube and vector cores, and the launch has only one kind";
    stall.fix = "use SyncAll<true>() in a vector kernel, or give the kernel a mixed type";
  } else if (!finished.empty()) {
    stall.party.label += " that not every core reaches: " + finished;
    stall.fix =
        "call the SyncAll at @0 equally often on every core, also on one that has no work: look for an early return, "
        "or a branch or loop count that depends on the block";
  } else {
    stall.party.label += " for cores that are themselves blocked";
    stall.rank = Stall::Rank::BehindAnother;
    stall.fix = "let every core reach the same SyncAll, in the same form, before it waits for anything else";
  }
}

void explain_endless_poll(const Core& core, Stall& stall) {
  const Machine& machine = core.machine();
  stall.party.label = fmt::format("{} polls for ever, for a value that no running core will write",
                                  core.is_in_body() ? "a thread" : "S");
  stall.rank = Stall::Rank::Polling;
  stall.fix =
      "make another core write the value that the loop at @0 waits for, and check its address and what it "
      "holds at the start";
  if (const std::string finished = describe_finished(machine, {}); !finished.empty()) {
    stall.party.label += "; " + finished;
    stall.fix += "; a core that has no work must still take part in a software barrier";
  } else if (machine.launch().blocks > machine.groups()) {
    stall.party.label +=
        fmt::format("; only {} of the {} blocks run at a time", machine.groups(), machine.launch().blocks);
    stall.fix = fmt::format("launch at most {} blocks if they wait for one another", machine.groups());
  }
}

void explain_cross_wait(const Core& core, const CrossWait& wait, Stall& stall) {
  if (wait.message) return explain_message_wait(core, stall);
  if (wait.barrier) return explain_barrier_wait(core, wait, stall);
  const uint64_t sets = core.cross_counter(wait.counter()).waits;
  const std::string name = cross_flag_name(wait.counter());
  stall.party.label = fmt::format("{} waits for cross-core flag {}, which has had {} sets for {} waits",
                                  name_of(wait.holds), name, sets, sets + 1);
  stall.rank = Stall::Rank::NeverSet;
  stall.fix =
      fmt::format("set flag {} once for each wait at @0, on every path and on every core that takes part", name);
  if (const Core* absent = find_absent_sender(core, wait.counter(), stall)) {
    stall.party.label +=
        fmt::format("; {} {}", absent->id().name(), absent->in_block() ? "is itself blocked" : "has finished");
    if (absent->in_block()) {
      stall.rank = Stall::Rank::BehindAnother;
      stall.needs = {absent->slot(), Pipe::S};
    }
  }
  for (uint32_t other = 0; other < kCrossCoreCounters; ++other) {
    if (core.cross_counter(other).raised.empty()) continue;
    const RaisedSet& set = core.cross_counter(other).raised.front().front();
    stall.related = party_at(
        *core.machine().cores()[set.step.core], set.pipe, set.step.index, set.site,
        fmt::format("near miss: this sets cross-core flag {}, which is still unconsumed", cross_flag_name(other)));
  }
}

void collect_stalls(const Core& core, std::vector<Stall>& stalls) {
  if (!core.in_block()) return;
  for (const Pipe pipe : kAll<Pipe>) {
    if (!is_stuck(core, pipe)) continue;
    const Queued& head = core.queue(pipe).front();
    Stall& stall = stalls.emplace_back(Stall{party_at(core, pipe, head.index, head.site, "")});
    if (const auto* wait = head.insn().as<WaitFlag>()) {
      explain_flag_wait(core, *wait, stall);
    } else if (const auto* cross = head.insn().as<CrossWait>()) {
      explain_cross_wait(core, *cross, stall);
    } else if (const MutexCall* call = awaited_mutex(head.insn())) {
      stall.party.label = fmt::format("{} waits for a release of mutex {} on a blocked pipe", name_of(pipe), call->id);
    } else if (pipe != Pipe::S) {
      stall.rank = Stall::Rank::NeverSet;
      stall.party.label = fmt::format("{} waits for the unit flags of its blocks of L0C to be {}", name_of(pipe),
                                      pipe == Pipe::M ? "empty" : "full");
      stall.fix = "give the last Mmad of each result and its Fixpipe unitFlag 3, and make both cover the same blocks";
    } else {
      stall.party.label = fmt::format("{} waits for the other pipes to drain", name_of(pipe));
    }
  }
  if (core.drained()) {
    explain_endless_poll(core,
                         stalls.emplace_back(Stall{party_at(core, Pipe::S, core.issued(), core.last_site(), "")}));
  }
}

// "aiv0 V -> aiv0 MTE2 -> aiv0 V", or empty if following the needs from `start` ends somewhere.
std::string describe_cycle(const std::vector<Stall>& stalls, const Stall& start) {
  std::vector<const Stall*> path{&start};
  while (path.back()->needs) {
    const auto next = std::find_if(stalls.begin(), stalls.end(), [&](const Stall& stall) {
      return std::pair(stall.party.step.core, stall.party.pipe) == *path.back()->needs;
    });
    if (next == stalls.end()) break;
    const auto first = std::find(path.begin(), path.end(), &*next) - path.begin();
    path.push_back(&*next);
    if (first + 1 == std::ssize(path)) continue;
    std::string text;
    for (auto it = path.begin() + first; it != path.end(); ++it) {
      const Party& party = (*it)->party;
      text +=
          fmt::format("{}{} {}", text.empty() ? "" : " -> ", party.core.value_or(CoreId{}).name(), name_of(party.pipe));
    }
    return text;
  }
  return {};
}

}  // namespace

Finding explain_deadlock(const Machine& machine) {
  std::vector<Stall> stalls;
  for (const Core* core : machine.cores()) collect_stalls(*core, stalls);
  Finding finding{.kind = FindingKind::Deadlock, .message = "no core can go on"};
  if (stalls.empty()) return finding;
  std::stable_sort(stalls.begin(), stalls.end(), [](const Stall& a, const Stall& b) { return a.rank < b.rank; });

  finding.message = stalls.front().party.label;
  finding.fix = stalls.front().fix;
  if (const std::string cycle = describe_cycle(stalls, stalls.front()); !cycle.empty()) {
    finding.message += "; each waits for the next in the cycle " + cycle;
    if (const auto starved = std::ranges::find_if(stalls, &Stall::lacks_sets); starved != stalls.end())
      finding.fix = starved->fix;
  }
  std::vector<Stall> distinct;
  for (const Stall& stall : stalls) {
    const auto twin = std::find_if(distinct.begin(), distinct.end(), [&](const Stall& other) {
      return other.party.site == stall.party.site && other.party.pipe == stall.party.pipe;
    });
    twin == distinct.end() ? distinct.push_back(stall) : static_cast<void>(++twin->cores);
  }
  finding.count = distinct.front().cores;
  distinct.front().party.label.clear();
  for (Stall& stall : distinct) {
    if (stall.cores > 1 && !stall.party.label.empty()) stall.party.label += fmt::format(" ({} cores)", stall.cores);
    finding.parties.push_back(stall.party);
    if (stall.related) finding.parties.push_back(*stall.related);
  }
  return finding;
}

}  // namespace ascemu
