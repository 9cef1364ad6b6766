#include "emu/check/checker.h"

#include "emu/check/atomic_order.h"
#include "emu/check/definedness.h"
#include "emu/check/function_races.h"
#include "emu/check/gather_in_place.h"
#include "emu/check/gm_races.h"
#include "emu/check/launch_check.h"
#include "emu/check/local_races.h"
#include "emu/check/mutex_check.h"
#include "emu/check/peer_races.h"
#include "emu/check/simt/barrier_check.h"
#include "emu/check/simt/thread_races.h"
#include "emu/check/state_check.h"
#include "emu/check/sync_usage.h"
#include "emu/check/unit_flag_check.h"
#include "emu/check/variable_races.h"
#include "emu/execute/regs/function_run.h"
#include "emu/execute/simt/phase_run.h"

namespace ascemu {
namespace check {
namespace {

// What all cores share.
struct ChipWide {
  SignalClocks signals;
  SmallWrites small_writes;
  GmPoison poison;
  VariableRaces variables;
  ThreadRaces threads;
};

// The checks of one physical core, which run on whichever thread runs that core.
struct CoreChecks {
  CoreChecks(ChipWide& chip, const CheckOptions& options)
      : clocks(chip.signals),
        gm(tally, clocks, chip.small_writes),
        definedness(&poison_reads, chip.poison),
        usage(options.redundant_sync ? std::make_unique<SyncUsage>() : nullptr) {}

  Tally tally;
  PipeClocks clocks;
  GmLog gm;
  PoisonReads poison_reads{tally, gm.polls()};
  FlagCheck flags{tally};
  BufferCheck buffers{tally};
  StateCheck state{tally};
  MutexCheck mutexes{tally};
  UnitFlagCheck unit_flags{tally};
  AtomicOrder atomics{tally};
  LaunchNotes notes;
  LocalRaces races{tally, flags, buffers};
  FunctionRaces function_races{tally};
  BarrierCheck barriers{tally};
  PeerRaces peer_races{tally, flags, races.history()};
  Definedness definedness;
  std::unique_ptr<SyncUsage> usage;
};

class Checker final : public Observer {
 public:
  Checker(Findings& findings, CheckOptions options) : findings_(findings), options_(options) {}

  const GmPoison& poison() const { return chip_.poison; }

  void host(const HostEvent& event, const Machine& machine) override { chip_.poison.host(event, machine); }

  void launch_begin(const Machine& machine) override {
    chip_.signals.clear();
    chip_.small_writes.clear();
    chip_.threads.clear();
    chip_.variables.begin_launch(machine.cores().size());
    by_slot_.clear();
    std::vector<GmRaces::CoreView> views;
    for (const Core* core : machine.cores()) {
      CoreChecks& checks = by_core_.try_emplace(core, chip_, options_).first->second;
      checks.gm.begin_launch();
      checks.flags.begin_launch();
      checks.notes = {};
      by_slot_.push_back(&checks);
      views.push_back({core, &checks.gm, &checks.flags});
    }
    first_gm_epoch_ = machine.gm_epoch();
    gm_races_.begin_launch(machine, std::move(views));
    shared_memory_ = machine.groups_share_memory();
    if (!shared_memory_) return;
    for (const Core* core : machine.cores()) {
      forget_memory(*core);
      of(*core).peer_races.clear();
    }
    for (const Core* core : machine.cores()) link_peers(*core, machine);
  }

  void block_begin(const Core& core) override {
    CoreChecks& checks = of(core);
    checks.clocks.begin_block(core);
    checks.gm.begin_block(core);
    checks.flags.begin_block();
    checks.buffers.begin_block(core);
    checks.state.begin_block();
    checks.barriers.begin_block();
    checks.mutexes.begin_block();
    checks.unit_flags.begin_block();
    checks.atomics.begin_block();
    // Another core of the group may have written here already.
    if (!shared_memory_ || core.block() >= core.machine().groups()) forget_memory(core);
    if (checks.usage) checks.usage->begin_block();
  }

  void issued(const Step& step, const Core& core) override { note_issue(of(core), step, core); }

  void rejected(const Step& step, const Core& core) override {
    if (const auto* call = step.insn.as<QueueCall>()) {
      findings_.add_history(step.id, of(core).buffers.history_of(*call, core));
    } else if (const auto* event = step.insn.as<EventIdCall>()) {
      findings_.add_history(step.id, of(core).flags.holders_of(*event, core));
    }
  }

  void before(const Step& step, const Core& core) override { note_execution(of(core), step, core); }

  bool takes_steps_at_once() const override { return true; }
  void at_once(const Step& step, const Core& core) override {
    CoreChecks& checks = of(core);
    if (checks.usage || shared_memory_) return follow(checks, step, core);
    if (!step.touched.empty()) return follow_work(checks, step, core);
    if (const auto* call = step.insn.as<QueueCall>()) return checks.buffers.call(*call, step, core);
    if (const auto* set = step.insn.as<SetFlag>()) return follow_sync(*set, checks, step, core);
    if (const auto* wait = step.insn.as<WaitFlag>()) return follow_sync(*wait, checks, step, core);
    if (const auto* barrier = step.insn.as<Barrier>()) return follow_sync(*barrier, checks, step, core);
    follow(checks, step, core);
  }

  void block_end(const Core& core) override {
    CoreChecks& checks = of(core);
    checks.poison_reads.end_scalar_code(core);
    checks.flags.end_block(core);
    checks.mutexes.end_block(core);
    checks.unit_flags.end_block(core);
    checks.buffers.end_block(core);
    checks.state.end_block(core);
  }

  void round_end(const Machine& /*machine*/) override {
    gm_races_.end_round();
    chip_.small_writes.end_round();
  }

  void launch_end(const Machine& machine, LaunchEnd end) override {
    gm_races_.end_launch(findings_);
    chip_.threads.clear();
    SyncUsage::BySite usages;
    for (const Core* core : machine.cores()) {
      CoreChecks& checks = of(*core);
      checks.poison_reads.end_scalar_code(*core);
      if (end == LaunchEnd::Completed) checks.flags.end_launch(*core);
      checks.tally.move_to(findings_);
      if (checks.usage) checks.usage->move_to(usages);
    }
    std::vector<const LaunchNotes*> notes;
    notes.reserve(by_slot_.size());
    for (const CoreChecks* checks : by_slot_) notes.push_back(&checks->notes);
    check_launch_notes(notes, machine, end == LaunchEnd::Completed && machine.gm_epoch() == first_gm_epoch_);
    if (end == LaunchEnd::Completed) SyncUsage::report(usages, findings_);
  }

  std::vector<OldBytes> doubts(const PendingRead& read, const Core& core) const override {
    return of(core).gm.doubts(read, core);
  }

 private:
  CoreChecks& of(const Core& core) const { return *by_slot_[core.slot()]; }

  static void note_issue(CoreChecks& checks, const Step& step, const Core& core) {
    checks.clocks.issued(step);
    if (!step.touched.empty()) {
      checks.poison_reads.issued(step, core);
      checks.buffers.issued(step, core);
    } else if (step.insn.as<SetFlag>() != nullptr || step.insn.as<WaitFlag>() != nullptr) {
      checks.flags.issued(step, core);
    } else if (step.insn.as<GetMutex>() != nullptr || step.insn.as<ReleaseMutex>() != nullptr) {
      checks.mutexes.issued(step, core);
    } else if (step.insn.as<Barrier>() == nullptr) {
      checks.buffers.issued(step, core);
      checks.flags.issued(step, core);
      checks.state.issued(step, core);
      checks.notes.issued(step, core);
    }
    if (checks.usage) checks.usage->issued(step);
  }

  void note_execution(CoreChecks& checks, const Step& step, const Core& core) {
    if (step.insn.kind->marker) return before_marker(checks, step, core);
    checks.clocks.execute(step, core);
    if (checks.usage) checks.usage->execute(step, core);
    if (step.pipe == Pipe::M || step.pipe == Pipe::FIX) checks.unit_flags.execute(step);
    if (shared_memory_) checks.peer_races.check(step, core, checks.clocks.of(step.pipe));
    step.touched.empty() && step.body == nullptr ? before_control(checks, step, core) : before_work(checks, step, core);
  }

  [[gnu::noinline]] void follow(CoreChecks& checks, const Step& step, const Core& core) {
    note_issue(checks, step, core);
    note_execution(checks, step, core);
  }

  // These two leave out of that what cannot concern the commonest steps.
  [[gnu::noinline]] void follow_work(CoreChecks& checks, const Step& step, const Core& core) {
    checks.clocks.issued(step);
    checks.poison_reads.issued(step, core);
    checks.buffers.issued(step, core);
    before_work(checks, step, core);
  }

  template <class Sync>
  [[gnu::noinline]] static void follow_sync(const Sync& sync, CoreChecks& checks, const Step& step, const Core& core) {
    checks.clocks.issued(step);
    if constexpr (std::is_same_v<Sync, SetFlag>) {
      checks.flags.set(sync, step, core);
      checks.clocks.set(sync, step.id.index);
    } else if constexpr (std::is_same_v<Sync, WaitFlag>) {
      checks.flags.wait(sync, step);
      checks.clocks.wait(sync);
    } else {
      checks.clocks.barrier(step.pipe, step.id.index);
    }
    checks.races.note_sync(step);
  }

  void forget_memory(const Core& core) {
    of(core).races.begin_block();
    of(core).definedness.begin_block(core);
  }

  void link_peers(const Core& visitor, const Machine& machine) {
    for (const Space peer : {Space::AIV0_UB, Space::AIV1_UB, Space::AIC_L1}) {
      const Core* owner = machine.owner_of(peer, visitor);
      if (owner == nullptr || owner == &visitor || owner->id().kind == visitor.id().kind) continue;
      of(visitor).definedness.link(peer, of(*owner).definedness);
      of(visitor).peer_races.link(peer, *owner, home_of(peer), of(*owner).peer_races);
      of(*owner).peer_races.link(home_of(peer), visitor, peer, of(visitor).peer_races);
      // Both AIVs can write L1.
      const Core* sibling = machine.owner_of(ub_of_aiv(1 - visitor.sub_block()), *owner);
      if (peer == Space::AIC_L1 && sibling != nullptr)
        of(visitor).peer_races.link(peer, *sibling, peer, of(*sibling).peer_races);
    }
  }

  void before_marker(CoreChecks& checks, const Step& step, const Core& core) {
    if (const auto* access = step.insn.as<VariableAccess>()) {
      chip_.variables.check(*access, step, core, checks.gm.view_from(Pipe::S, core), checks.tally);
    } else {
      checks.gm.note_marker(step, core);
    }
  }

  [[gnu::always_inline]] static void before_control(CoreChecks& checks, const Step& step, const Core& core) {
    checks.races.note_sync(step);
    if (const auto* flush = step.insn.as<CacheFlush>()) {
      checks.gm.flush(*flush, step);
    } else if (const auto* wait = step.insn.as<CrossWait>()) {
      checks.flags.cross_waited(*wait, step, core, checks.clocks.of(step.pipe));
    }
  }

  [[gnu::always_inline]] void before_work(CoreChecks& checks, const Step& step, const Core& core) {
    checks.races.check(step, core, checks.clocks);
    if (const auto* gather = step.insn.as<VGather>()) check_gather_in_place(*gather, step, core, checks.tally);
    if (step.body != nullptr) before_body(checks, step, core);
    checks.definedness.follow(step);
    if (step.pipe != Pipe::V && step.body == nullptr) check_outward(checks, step, core);
  }

  [[gnu::noinline]] void before_body(CoreChecks& checks, const Step& step, const Core& core) {
    step.body->visit([&](const auto& run) { check_body(run, checks, step, core); });
    checks.buffers.check_function(step, core);
  }

  // What the step has to do with other cores.
  [[gnu::noinline]] void check_outward(CoreChecks& checks, const Step& step, const Core& core) {
    for (const Access& access : step.touched) {
      if (access.at.space == Space::GM) {
        if (access.happens()) check_gm(checks, access, step, core);
      } else if (step.pipe == Pipe::S && access.use == Use::Read) {
        checks.gm.note_local_scalar_read(step);
      }
    }
  }

  void check_gm(CoreChecks& checks, const Access& access, const Step& step, const Core& core) const {
    checks.gm.log(access, step, core);
    if (access.use == Use::Atomic) checks.atomics.check(access, step, core, checks.clocks.of(step.pipe).local);
    if (!chip_.threads.has_touched_gm()) return;
    chip_.threads.check_other_pipe(access, step, core, checks.gm.view_from(step.pipe, core), checks.flags,
                                   checks.tally);
  }

  static void check_body(const FunctionRun& function, CoreChecks& checks, const Step& step, const Core& core) {
    checks.function_races.check(function, step, core);
  }

  // What threads do to GM has a history of its own. Each side is checked against the other's when it happens.
  void check_body(const PhaseRun& phase, CoreChecks& checks, const Step& step, const Core& core) {
    const Viewpoint view = checks.gm.view_from(Pipe::V, core);
    checks.barriers.check(phase.log(), step, core);
    chip_.threads.check_phase(phase.log(), step, core, view, checks.tally);
    gm_races_.end_round();
    for (size_t index = 0; index < phase.log().sites.size(); ++index) {
      const SimtSite& site = phase.log().sites[index];
      if (site.space() != Space::GM || site.use == SimtUse::Poll) continue;
      const Mention where{site.site, Pipe::V, step.id.index};
      for (const Access& access : phase.accesses_of(index, step.touched)) {
        if (!gm_races_.has_seen(access.begin())) continue;
        gm_races_.check_unlogged({access, where, core.block(), view.block_start, view.clock}, core.slot());
      }
    }
  }

  Findings& findings_;
  CheckOptions options_;
  ChipWide chip_;
  GmRaces gm_races_;
  std::map<const Core*, CoreChecks> by_core_;
  std::vector<CoreChecks*> by_slot_;
  bool shared_memory_ = false;
  uint64_t first_gm_epoch_ = 0;
};

}  // namespace
}  // namespace check

std::unique_ptr<Observer> make_checker(Findings& findings, CheckOptions options) {
  return std::make_unique<check::Checker>(findings, options);
}

bool may_be_uninitialized(const Observer& checker, int64_t begin, int64_t end) {
  return static_cast<const check::Checker&>(checker).poison().may_have_any({begin, end});
}

void for_each_uninitialized(const Observer& checker, int64_t begin, int64_t end,
                            const std::function<void(int64_t, int64_t)>& visit) {
  const check::GmPoison& poison = static_cast<const check::Checker&>(checker).poison();
  poison.for_each_run({begin, end}, [&](const check::GmPoison::Run& run) { visit(run.bytes.begin, run.bytes.end); });
}

}  // namespace ascemu
