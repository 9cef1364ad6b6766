#include "emu/timing/timer.h"

#include <map>
#include "emu/machine/core.h"
#include "emu/machine/machine.h"
#include "emu/timing/cost.h"
#include "emu/timing/implicit_causes.h"
#include "emu/timing/simulation.h"
#include "isa/model/insn/simt/phase.h"

namespace ascemu {

struct Timer::Notes {
  struct OfCore {
    CostModel costs;
    UnitFlagCauses unit_flags;
    uint64_t issued = 0;
    bool has_threads = false;
    EnumArray<Pipe, int64_t> last_transfer;
    std::map<std::pair<SiteId, Pipe>, SiteTraits> traits;
    // For the step at hand.
    std::vector<Access> traffic;
    std::vector<StepId> causes;
  };

  SpoolStore store;
  GmFlagCauses gm_flags;
  // By slot.
  std::vector<OfCore> cores;
  std::vector<CoreRecords> records;
};

Timer::Timer(Keep keep) : keep_(keep) {}

Timer::~Timer() = default;

void Timer::launch_begin(const Machine& machine) {
  notes_ = std::make_unique<Notes>();
  for (const Core* core : machine.cores()) {
    notes_->cores.push_back({CostModel(machine.chip(), core->id().kind)});
    notes_->records.push_back({core->id()});
  }
}

void Timer::block_begin(const Core& core) {
  notes_->records[core.slot()].issues.push(notes_->store, {.action = Action::NewBlock});
}

void Timer::issued(const Step& step, const Core& core) {
  Notes::OfCore& notes = notes_->cores[core.slot()];
  notes.issued = step.id.index;
  notes_->records[core.slot()].issues.push(notes_->store, notes.costs.issue(step));
}

void Timer::rejected(const Step& step, const Core& core) {
  if (step.id.index > notes_->cores[core.slot()].issued) issued(step, core);
}

void Timer::after(const Step& step, const Core& core) {
  Notes::OfCore& notes = notes_->cores[core.slot()];
  PipeRecords& records = notes_->records[core.slot()].pipes[step.pipe];
  WorkRecord work = notes.costs.work(step, notes.traffic);
  if (!step.insn.kind->marker) notes.traits[{step.site, step.pipe}].add(notes.costs.traits(step, notes.traffic));

  notes.has_threads = notes.has_threads || step.insn.as<SimtPhase>() != nullptr;

  notes.causes.assign(step.causes.begin(), step.causes.end());
  // A release does not hold up its pipe.
  if (step.insn.as<ReleaseMutex>() != nullptr) notes.causes.clear();
  notes.unit_flags.note(step, work, notes.causes);
  notes_->gm_flags.note(step, work, notes.causes);
  work.causes = notes.causes.size();
  for (const StepId& cause : notes.causes) {
    records.causes.push(notes_->store, {static_cast<int64_t>(step.id.index - cause.index), cause.core});
  }

  if (!notes.traffic.empty()) {
    // The time that depends on the bytes passes as the simulation sends them.
    const double setup = std::min(work.cycles, notes.costs.setup(step.pipe));
    double bytes = 0;
    for (const Access& access : notes.traffic) bytes += static_cast<double>(access.total_bytes());
    work.transfers = notes.traffic.size();
    for (const Access& access : notes.traffic) {
      const Dim* dims = access.dims;
      records.transfers.push(notes_->store, {.moved_by = access.begin() - notes.last_transfer[step.pipe],
                                             .run_bytes = access.bytes,
                                             .strides = {dims[0].stride, dims[1].stride, dims[2].stride},
                                             .counts = {dims[0].count, dims[1].count, dims[2].count},
                                             .use = access.use,
                                             .bypass_l2 = access.at.bypass_l2,
                                             .cycles_per_byte = (work.cycles - setup) / bytes});
      notes.last_transfer[step.pipe] = access.begin();
    }
  }
  records.work.push(notes_->store, work);
}

void Timer::launch_end(const Machine& machine, LaunchEnd end) {
  const std::unique_ptr<Notes> notes = std::move(notes_);
  LaunchTiming timing = simulate(machine.chip(), notes->records, notes->store, keep_ == Keep::Steps);
  timing.launch = machine.launch();
  timing.end = end;
  timing.has_threads = std::ranges::any_of(notes->cores, &Notes::OfCore::has_threads);
  for (SiteTiming& site : timing.sites) {
    for (const Core* core : machine.cores()) {
      const auto& traits = notes->cores[core->slot()].traits;
      const auto found = traits.find({site.site, site.pipe});
      if (core->id().kind == site.kind && found != traits.end()) site.traits.add(found->second);
    }
  }
  launches_.push_back(std::move(timing));
}

}  // namespace ascemu
