#pragma once

#include <atomic>
#include <deque>
#include <mutex>

#include "emu/check/simt/thread_order.h"
#include "emu/check/simt/thread_shadow.h"
#include "emu/execute/simt/phase_log.h"

namespace ascemu::check {

// Keeps an access in a cell, beside the earlier one of its kind that is least ordered with it.
template <class Distance>
[[gnu::always_inline]] inline void keep_in_cell(ThreadShadow::Cell cell, Plane plane, Stamp stamp, Distance apart) {
  const Apart distance = apart(cell[plane]);
  if (distance != Apart::Ordered && distance >= apart(cell[other_than(plane)]))
    cell.set(other_than(plane), cell[plane]);
  cell.set(plane, stamp);
}

// What threads have done to one allocation of GM. Loads cannot race until something writes it, and nothing ever writes
// most inputs. So loads are only put aside, and enter the shadow when that is first needed.
class ThreadHistory {
 public:
  ThreadHistory(Span allocation, const ThreadOrder& order) : bytes_(allocation), order_(order), shadow_(allocation) {}

  Span bytes() const { return bytes_; }
  bool has_only_loads() const { return has_only_loads_; }
  // Whether loads are still put aside.
  bool has_room() const;
  // A row of plain loads of the running phase, which has no fence. `first` is the stamp of its first thread.
  void put_aside(const PhaseLog& log, const SimtRow& row, uint32_t threads, Stamp first);
  // With all loads in it. Several cores may ask at once.
  ThreadShadow& shadow();

 private:
  struct Loads {
    Stamp first;
    int64_t offset = 0;
    int32_t stride = 0;
    uint16_t threads = 0;
    uint8_t bytes = 0;
    bool listed = false;
  };
  // A ThreadOrder::Standpoint that outlasts its phase.
  struct Moment {
    uint32_t epoch = 0;
    uint32_t block = 0;
    uint32_t since = 0;
    CoreSlot core = 0;
    uint64_t block_start = 0;
    Clock clock;
  };

  void enter(const Loads& loads, const ThreadOrder::Standpoint& from);

  Span bytes_;
  const ThreadOrder& order_;
  ThreadShadow shadow_;
  std::atomic<bool> has_only_loads_ = true;
  std::mutex mutex_;
  // Each in the order in which they happened.
  std::deque<Moment> moments_;
  std::deque<Loads> loads_;
  std::deque<int64_t> listed_;
};

}  // namespace ascemu::check
