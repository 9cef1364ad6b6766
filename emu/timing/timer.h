#pragma once

#include <memory>
#include <vector>

#include "emu/machine/observer.h"
#include "emu/timing/timing.h"

namespace ascemu {

// The timing pass. It notes the cost of each step of a run or a replay, and when a launch ends, however it ends, plays
// all cores forward together in simulated time. The result does not depend on the number of threads.
class Timer final : public Observer {
 public:
  // Totals need bounded memory. Steps add 32 bytes for each instruction.
  enum class Keep : uint8_t { Totals, Steps };

  explicit Timer(Keep keep = Keep::Totals);
  ~Timer() override;

  // For the launches that end from now on.
  void keep(Keep what) { keep_ = what; }
  // One for each launch that has ended. The caller may take them away.
  std::vector<LaunchTiming>& launches() { return launches_; }
  const std::vector<LaunchTiming>& launches() const { return launches_; }

  void launch_begin(const Machine& machine) override;
  void block_begin(const Core& core) override;
  void issued(const Step& step, const Core& core) override;
  void rejected(const Step& step, const Core& core) override;
  void after(const Step& step, const Core& core) override;
  void launch_end(const Machine& machine, LaunchEnd end) override;

 private:
  struct Notes;

  Keep keep_;
  std::unique_ptr<Notes> notes_;
  std::vector<LaunchTiming> launches_;
};

}  // namespace ascemu
