#pragma once

#include <array>
#include <vector>

#include "emu/check/gm_access.h"
#include "emu/check/simt/stamp.h"
#include "isa/model/insn/simt/phase.h"

namespace ascemu::check {

// How far apart two accesses are that nothing orders.
enum class Apart : uint8_t { Ordered, Lanes, Warps, Blocks };

// What happens before what, among the threads of a launch. Phases run one at a time, so one count serves them all: a
// new epoch begins with each phase and at each fence.
//
// Threads also hand data over through memory: a fence, then a flag or an atomic, which the other side polls. A warp
// that sees a write of some epoch in that way is taken to come after all that was fenced up to that epoch.
class ThreadOrder {
 public:
  struct Phase {
    const Core* core = nullptr;
    uint64_t index = 0;
    // Its place among those that have run.
    uint32_t block = 0;
  };

  // What the threads of a phase come after.
  struct Standpoint {
    uint32_t block = 0;
    // The block's last barrier.
    uint32_t since = 0;
    const Viewpoint& view;
  };

  void clear();
  // The viewpoint must last until the phase ends.
  void begin_phase(const Step& step, const Core& core, const Viewpoint& view, SimtIndex block_size);
  void end_phase(PhaseEnd end);
  void fence(uint32_t thread, bool beyond_block);
  // A thread has seen this write, in a way that may order it.
  void acquire(uint32_t thread, Stamp write);

  uint32_t epoch() const { return epochs_.size() - 1; }
  const Phase& phase_of(Stamp stamp) const { return phases_[epochs_[stamp.epoch]]; }
  uint32_t block_number_of(Stamp stamp) const { return blocks_[phase_of(stamp).block].number; }
  std::string thread_name_of(Stamp stamp) const;

  Standpoint standpoint() const { return {running_->block, running_->since, *view_}; }
  // From what a thread does there, going by barriers, and by the flags between pipes and cores.
  Apart apart(Stamp earlier, uint32_t thread, Space space, const Standpoint& from) const {
    if (!earlier) return Apart::Ordered;
    const Phase& phase = phase_of(earlier);
    if (phase.block != from.block)
      return space == Space::UB || is_done(phase, from.view) ? Apart::Ordered : Apart::Blocks;
    if (earlier.epoch < from.since || earlier.thread == thread) return Apart::Ordered;
    return earlier.thread / kWarpThreads == thread / kWarpThreads ? Apart::Lanes : Apart::Warps;
  }
  // Whether it has been handed over. A load needs no fence.
  bool is_handed_over(Stamp earlier, bool is_load, uint32_t thread, Apart apart) const;
  static bool is_done(const Phase& phase, const Viewpoint& view) {
    return view.progress_of(phase.core->slot(), phase.index).done[Pipe::V] >= phase.index;
  }

 private:
  static constexpr uint16_t kEveryWarp = UINT16_MAX;

  struct Fence {
    uint32_t epoch = 0;
    uint16_t warp = 0;
    bool beyond_block = false;
  };
  // Epochs name what came just before them.
  struct Block {
    uint32_t number = 0;
    std::vector<uint32_t> barriers;
    std::vector<Fence> fences;
    // Its functions may differ in size: each with the epoch from which it holds.
    std::vector<std::pair<uint32_t, SimtIndex>> sizes;
  };
  // The block that a core runs.
  struct Running {
    uint32_t block = 0;
    uint64_t start = UINT64_MAX;
    // Its last barrier.
    uint32_t since = 0;
    std::array<uint32_t, kMostSimtThreads / kWarpThreads> acquired{};
  };

  // The phase of each.
  std::vector<uint32_t> epochs_;
  std::vector<Phase> phases_;
  std::vector<Block> blocks_;
  std::vector<Running> by_core_;
  Running* running_ = nullptr;
  const Viewpoint* view_ = nullptr;
};

}  // namespace ascemu::check
