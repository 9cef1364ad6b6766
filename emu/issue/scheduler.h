#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <vector>

#include "emu/base/sites.h"
#include "emu/base/worker_pool.h"
#include "emu/machine/machine.h"
#include "emu/machine/schedule.h"

namespace ascemu {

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

  Machine& machine_;
  SiteTable& sites_;
  Schedule schedule_;
  WorkerPool pool_;
  std::vector<std::unique_ptr<Runner>> runners_;
  std::function<void()> after_round_ = [] {};
  std::atomic<bool> interrupted_ = false;
};

}  // namespace ascemu
