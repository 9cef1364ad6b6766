#pragma once

#include <array>
#include <random>

#include "emu/issue/simt/crew.h"
#include "emu/issue/simt/thread_log.h"
#include "emu/machine/schedule.h"

namespace ascemu {

// The threads of one call of a SIMT function. They take turns, and wait for one another at warp calls and barriers.
class ThreadBlock {
 public:
  ThreadBlock(SimtState& state, ThreadLog& log) : state_(state), log_(log) {}

  // From the core's own stack.
  void begin_launch(Schedule schedule, uint32_t core);
  void start(SimtEntry entry);
  std::vector<uint64_t>& log_room() { return crew_->log_room(); }
  // Until the log is full, or all threads have met or ended.
  PhaseEnd run();
  void finish() { Crew::release(std::move(crew_)); }
  uint32_t ended_threads() const { return ended_; }
  // Of all that the threads hold.
  uint64_t hash_state() const;

  // From a thread.
  bool is_running() const { return running_ != nullptr; }
  const Crew::Worker& worker() const { return *running_->worker; }
  void give_way();
  void meet_block();
  uint64_t meet_warp(uint32_t order, WarpOp op, DType type, uint32_t source_lane, uint64_t value);
  // It never goes on.
  [[noreturn]] void stop();

 private:
  struct WarpCall {
    uint32_t order = 0;
    WarpOp op = WarpOp::Converge;
    DType type = DType::U32;
    uint32_t source_lane = 0;
    // Given, and then received.
    uint64_t value = 0;
  };
  struct Thread {
    Crew::Worker* worker = nullptr;
    SimtIndex index;
    bool at_barrier = false;
    WarpCall call;
  };
  struct Warp {
    uint32_t runnable = 0;
    // One bit for each lane that is at a warp call.
    uint32_t waiting = 0;
  };

  void enqueue(uint32_t thread) { queue_[queue_end_++ % kMostSimtThreads] = thread; }
  bool has_runnable() const { return queue_begin_ != queue_end_; }
  void make_runnable(uint32_t thread);
  // Makes the next thread the running one. Null if the phase is over.
  Crew::Worker* begin_stint();
  void leave();
  Crew::Worker* work(Crew::Worker& worker);
  // The running thread is no longer runnable.
  void hold_up();
  void exchange(std::span<Thread> lanes, uint32_t active);

  SimtState& state_;
  ThreadLog& log_;
  Schedule schedule_;
  std::mt19937_64 random_;
  SimtEntry entry_ = nullptr;
  std::unique_ptr<Crew> crew_;
  std::vector<Thread> threads_;
  // The order in which threads start, and leave a barrier.
  std::vector<uint16_t> order_;
  std::array<Warp, kMostSimtThreads / kWarpThreads> warps_;
  std::array<uint16_t, kMostSimtThreads> queue_{};
  uint32_t queue_begin_ = 0;
  uint32_t queue_end_ = 0;
  uint32_t ended_ = 0;
  bool stopped_ = false;
  Thread* running_ = nullptr;
};

}  // namespace ascemu
