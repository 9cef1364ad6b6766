#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <random>
#include <vector>

#include "emu/base/sites.h"
#include "emu/base/worker_pool.h"
#include "emu/machine/machine.h"
#include "emu/machine/schedule.h"

namespace ascemu {

class PollTrials;
class Runner;

// Runs kernels on a machine, in rounds. In each, the cores first run side by side until they block or have used up
// their slice; those that stopped at a step that `takes_turn` then go on one by one. Nothing that a core can see of
// another, short of a race, changes during the first part, so the number of threads never shows in a result.
class Scheduler {
 public:
  // 0 threads uses every processor.
  Scheduler(Machine& machine, SiteTable& sites, unsigned threads, Schedule schedule);
  ~Scheduler();

  // `body` is called once per core and block.
  LaunchEnd launch(LaunchInfo info, const std::function<void(CoreKind)>& body);

  // Called between the rounds of every launch.
  void after_each_round(std::function<void()> action) { after_round_ = std::move(action); }

  // Ends the running launch after its current round. Safe in a signal handler.
  void interrupt() { interrupted_ = true; }

 private:
  LaunchEnd run_rounds();
  // The runners that can go on, in the order of the schedule. Those that share memories are next to each other.
  void find_ready(std::vector<Runner*>& ready);
  void give_turn(Runner& runner);

  Machine& machine_;
  SiteTable& sites_;
  Schedule schedule_;
  std::minstd_rand random_;
  WorkerPool pool_;
  std::unique_ptr<PollTrials> trials_;
  std::vector<std::unique_ptr<Runner>> runners_;
  std::function<void()> after_round_ = [] {};
  std::atomic<bool> interrupted_ = false;
};

}  // namespace ascemu
