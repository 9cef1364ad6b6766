#include "emu/issue/scheduler.h"

#include <algorithm>
#include <utility>

#include "emu/issue/crash_handler.h"
#include "emu/issue/poll_trials.h"
#include "emu/issue/runner.h"

namespace ascemu {
namespace {

// A loop that counts its tries cannot be proved endless. It is called so once every running core is in one, and
// their idle slices add up to this.
constexpr double kMostIdleSlices = 8192;

bool is_endless(std::span<const std::unique_ptr<Runner>> runners) {
  double least = kMostIdleSlices;
  double total = 0;
  for (const auto& runner : runners) {
    if (!runner->can_go_on()) continue;
    least = std::min(least, runner->idle_slices());
    total += runner->idle_slices();
  }
  // One that has only just begun to idle may be about to answer the others.
  return total >= kMostIdleSlices && least >= kMostIdleSlices / 2 / runners.size();
}

}  // namespace

Scheduler::Scheduler(Machine& machine, SiteTable& sites, unsigned threads, Schedule schedule)
    : machine_(machine),
      sites_(sites),
      schedule_(schedule),
      pool_(std::min(threads == 0 ? usable_processors() : threads, machine.chip().vector_units())),
      trials_(std::make_unique<PollTrials>(machine)) {}

Scheduler::~Scheduler() = default;

LaunchEnd Scheduler::launch(LaunchInfo info, const KernelBody& body) {
  machine_.begin_launch(std::move(info));
  while (runners_.size() < machine_.cores().size()) runners_.push_back(std::make_unique<Runner>(sites_));
  for (Core* core : machine_.cores()) runners_[core->slot()]->start(*core, runners_, body, schedule_);
  random_.seed(schedule_.seed + 1);
  trials_->begin_launch();
  const LaunchEnd end = run_rounds();
  machine_.end_launch(end);
  for (const Core* core : machine_.cores()) runners_[core->slot()]->abandon();
  return end;
}

void Scheduler::find_ready(std::vector<Runner*>& ready) {
  ready.clear();
  for (const Core* core : machine_.cores()) {
    if (runners_[core->slot()]->can_go_on()) ready.push_back(runners_[core->slot()].get());
  }
  if (schedule_.kind == Schedule::Kind::Late) std::ranges::reverse(ready);
  if (schedule_.kind != Schedule::Kind::Random) return;
  std::ranges::shuffle(ready, random_);
  // The rest sit this round out, and so fall behind.
  if (ready.size() > 1) ready.resize(ready.size() - random_() % (ready.size() / 2 + 1));
  if (!machine_.groups_share_memory()) return;
  const uint64_t first = random_();
  std::ranges::stable_sort(ready, {}, [&](const Runner* runner) {
    return (first + machine_.group_of(runner->core().slot())) % machine_.groups();
  });
}

void Scheduler::give_turn(Runner& runner) {
  if (runner.state() == Runner::State::WantsTurn) runner.run_slice(true);
  while (runner.state() == Runner::State::WantsTrial) {
    runner.dispatcher().answer_trial(trials_->judge(runner));
    runner.run_slice(true);
  }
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

  while (true) {
    find_ready(ready);
    shares.clear();
    for (uint32_t i = 0, last_group = UINT32_MAX; i < ready.size(); ++i) {
      const CoreSlot slot = ready[i]->core().slot();
      const uint32_t group = machine_.groups_share_memory() ? machine_.group_of(slot) : slot;
      if (std::exchange(last_group, group) != group) shares.push_back(i);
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
    for (Runner* runner : ready) give_turn(*runner);
    const uint64_t epoch = machine_.gm_epoch();
    machine_.end_round();
    after_round_();

    if (count_in(Runner::State::Faulted) != 0) return LaunchEnd::Fault;
    if (interrupted_.exchange(false)) return LaunchEnd::Interrupted;
    if (epoch == machine_.gm_epoch() && is_endless(runners)) return LaunchEnd::Deadlock;
  }
}

}  // namespace ascemu
