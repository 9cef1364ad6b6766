#include "emu/issue/scheduler.h"

#include <algorithm>
#include <utility>

#include "emu/issue/crash_handler.h"
#include "emu/issue/runner.h"

namespace ascemu {
namespace {

// A loop that counts its tries cannot be proved endless. It is called so after this many slices, over all cores, in
// which GM did not change and every running core kept loading one unchanging value.
constexpr uint64_t kMostStuckSlices = 8192;

}  // namespace

Scheduler::Scheduler(Machine& machine, SiteTable& sites, unsigned threads, Schedule schedule)
    : machine_(machine),
      sites_(sites),
      schedule_(schedule),
      pool_(std::min(threads == 0 ? usable_processors() : threads, machine.chip().vector_units())) {}

Scheduler::~Scheduler() = default;

LaunchEnd Scheduler::launch(LaunchInfo info, const KernelBody& body) {
  ascemu_gm_base = reinterpret_cast<uintptr_t>(machine_.gm().base());
  machine_.begin_launch(std::move(info));
  while (runners_.size() < machine_.cores().size()) runners_.push_back(std::make_unique<Runner>(sites_));
  for (Core* core : machine_.cores()) runners_[core->slot()]->start(*core, runners_, body, schedule_);
  const LaunchEnd end = run_rounds();
  machine_.end_launch(end);
  for (const Core* core : machine_.cores()) runners_[core->slot()]->abandon();
  return end;
}

LaunchEnd Scheduler::run_rounds() {
  const auto observers = machine_.observers();
  const bool serial = std::any_of(observers.begin(), observers.end(), [](const Observer* it) { return it->serial(); });
  const std::span runners(runners_.data(), machine_.cores().size());
  const auto count_in = [&](Runner::State state) -> size_t {
    return std::count_if(runners.begin(), runners.end(), [state](const auto& it) { return it->state() == state; });
  };
  std::vector<Runner*> ready;
  // Where each thread's share of `ready` begins, and where the last one ends.
  std::vector<uint32_t> shares;
  const std::function<void(uint32_t)> run_ready = [&](uint32_t share) {
    catch_kernel_crashes();
    for (uint32_t i = shares[share]; i < shares[share + 1]; ++i) ready[i]->run_slice(false);
  };
  catch_kernel_crashes();

  for (uint64_t stuck_slices = 0; stuck_slices < kMostStuckSlices;) {
    ready.clear();
    shares.clear();
    for (uint32_t slot = 0, last_group = UINT32_MAX; slot < runners.size(); ++slot) {
      if (!runners[slot]->can_go_on()) continue;
      const uint32_t group = machine_.groups_share_memory() ? machine_.group_of(slot) : slot;
      if (std::exchange(last_group, group) != group) shares.push_back(ready.size());
      ready.push_back(runners[slot].get());
    }
    const uint32_t share_count = shares.size();
    shares.push_back(ready.size());
    if (ready.empty())
      return count_in(Runner::State::Done) == runners.size() ? LaunchEnd::Completed : LaunchEnd::Deadlock;

    if (serial) {
      for (uint32_t i = 0; i < share_count; ++i) run_ready(i);
    } else {
      pool_.run(share_count, run_ready);
    }
    for (Runner* runner : ready) {
      if (runner->state() == Runner::State::WantsTurn) runner->run_slice(true);
    }
    const uint64_t epoch = machine_.gm_epoch();
    machine_.end_round();
    after_round_();

    if (count_in(Runner::State::Faulted) != 0) return LaunchEnd::Fault;
    if (interrupted_) return LaunchEnd::Interrupted;
    const bool stuck = epoch == machine_.gm_epoch() &&
                       std::all_of(ready.begin(), ready.end(), [](const Runner* it) { return it->looks_stuck(); });
    stuck_slices = stuck ? stuck_slices + ready.size() : 0;
  }
  return LaunchEnd::Deadlock;
}

}  // namespace ascemu
