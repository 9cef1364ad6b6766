#include "emu/check/checker.h"

#include "emu/check/definedness.h"
#include "emu/check/function_races.h"
#include "emu/check/gm_races.h"
#include "emu/check/local_races.h"
#include "emu/check/state_check.h"
#include "emu/check/sync_usage.h"

namespace ascemu {
namespace check {
namespace {

// What all cores share.
struct ChipWide {
  SignalClocks signals;
  SmallWrites small_writes;
  GmJunk junk;
};

// The checks of one physical core, which run on whichever thread runs that core.
struct CoreChecks {
  CoreChecks(ChipWide& chip, const CheckOptions& options)
      : clocks(chip.signals),
        gm(tally, clocks, chip.small_writes),
        definedness(tally, chip.junk),
        usage(options.redundant_sync ? std::make_unique<SyncUsage>() : nullptr) {}

  Tally tally;
  PipeClocks clocks;
  GmLog gm;
  FlagCheck flags{tally};
  BufferCheck buffers{tally};
  StateCheck state{tally};
  LocalRaces races{tally, flags, buffers};
  FunctionRaces function_races{tally};
  Definedness definedness;
  std::unique_ptr<SyncUsage> usage;
};

class Checker final : public Observer {
 public:
  Checker(Findings& findings, CheckOptions options) : findings_(findings), options_(options) {}

  void host(const HostEvent& event, const Machine& machine) override { chip_.junk.host(event, machine); }

  void launch_begin(const Machine& machine) override {
    chip_.signals.clear();
    chip_.small_writes.clear();
    by_slot_.clear();
    std::vector<GmRaces::CoreView> views;
    for (const Core* core : machine.cores()) {
      CoreChecks& checks = by_core_.try_emplace(core, chip_, options_).first->second;
      checks.gm.begin_launch();
      checks.flags.begin_launch();
      by_slot_.push_back(&checks);
      views.push_back({core, &checks.gm, &checks.flags});
    }
    gm_races_.begin_launch(machine, std::move(views));
  }

  void block_begin(const Core& core) override {
    CoreChecks& checks = of(core);
    checks.clocks.begin_block(core);
    checks.gm.begin_block(core);
    checks.flags.begin_block();
    checks.buffers.begin_block();
    checks.state.begin_block();
    checks.races.begin_block();
    checks.definedness.begin_block(core);
    if (checks.usage) checks.usage->begin_block();
  }

  void issued(const Step& step, const Core& core) override {
    CoreChecks& checks = of(core);
    checks.clocks.issued(step);
    checks.buffers.issued(step, core);
    if (step.touched.empty()) {
      checks.flags.issued(step, core);
      checks.state.issued(step, core);
    }
    if (checks.usage) checks.usage->issued(step);
  }

  void rejected(const Step& step, const Core& core) override {
    if (const auto* call = step.insn.as<QueueCall>()) {
      findings_.add_history(step.id, of(core).buffers.history_of(*call, core));
    } else if (const auto* event = step.insn.as<EventIdCall>()) {
      findings_.add_history(step.id, of(core).flags.holders_of(*event, core));
    }
  }

  void before(const Step& step, const Core& core) override {
    CoreChecks& checks = of(core);
    if (step.insn.as<Polling>() != nullptr) checks.gm.note_spinning(step, core);
    if (step.insn.shape->marker) return;
    checks.clocks.execute(step, core);
    if (checks.usage) checks.usage->execute(step, core);
    step.touched.empty() ? before_control(checks, step, core) : before_work(checks, step, core);
  }

  void block_end(const Core& core) override {
    CoreChecks& checks = of(core);
    checks.flags.end_block(core);
    checks.buffers.end_block(core);
    checks.state.end_block(core);
  }

  void round_end(const Machine& /*machine*/) override { gm_races_.end_round(); }

  void launch_end(const Machine& machine, LaunchEnd end) override {
    gm_races_.end_launch(findings_);
    SyncUsage::BySite usages;
    for (const Core* core : machine.cores()) {
      CoreChecks& checks = of(*core);
      if (end == LaunchEnd::Completed) checks.flags.end_launch(*core);
      checks.tally.move_to(findings_);
      if (checks.usage) checks.usage->move_to(usages);
    }
    if (end == LaunchEnd::Completed) SyncUsage::report(usages, findings_);
  }

 private:
  CoreChecks& of(const Core& core) { return *by_slot_[core.slot()]; }

  static void before_control(CoreChecks& checks, const Step& step, const Core& core) {
    checks.races.note_sync(step);
    if (const auto* flush = step.insn.as<CacheFlush>()) {
      checks.gm.flush(*flush, step);
    } else if (const auto* wait = step.insn.as<CrossWait>()) {
      checks.flags.cross_waited(*wait, step, core, checks.clocks.of(step.pipe));
    }
  }

  static void before_work(CoreChecks& checks, const Step& step, const Core& core) {
    checks.races.check(step, core, checks.clocks);
    if (step.function != nullptr) checks.function_races.check(step, core);
    checks.definedness.follow(step);
    for (const Access& access : step.touched) {
      if (access.at.space == Space::GM) {
        if (access.happens()) checks.gm.log(access, step, core);
      } else if (step.pipe == Pipe::S && access.use == Use::Read) {
        checks.gm.note_local_scalar_read(step);
      }
    }
  }

  Findings& findings_;
  CheckOptions options_;
  ChipWide chip_;
  GmRaces gm_races_;
  std::map<const Core*, CoreChecks> by_core_;
  std::vector<CoreChecks*> by_slot_;
};

}  // namespace
}  // namespace check

std::unique_ptr<Observer> make_checker(Findings& findings, CheckOptions options) {
  return std::make_unique<check::Checker>(findings, options);
}

}  // namespace ascemu
