#pragma once

#include <cstdint>
#include <deque>
#include <list>
#include <memory>
#include <vector>

#include "emu/system/status.h"

namespace ascemu {

// A stream or a host thread: work that happens in order.
using Timeline = uint32_t;

// One piece of work, counted from 1 on its timeline.
struct Epoch {
  Timeline timeline = 0;
  uint64_t tick = 0;
};

// A vector clock: how much of each timeline is known to have finished.
class HostClock {
 public:
  uint64_t of(Timeline timeline) const { return timeline < ticks_.size() ? ticks_[timeline] : 0; }
  bool covers(Epoch epoch) const { return of(epoch.timeline) >= epoch.tick; }
  void join(Epoch epoch);
  void join(const HostClock& other);

 private:
  std::vector<uint64_t> ticks_;
};

struct HostThread {
  Timeline timeline = 0;
  ContextId context = ContextId::None;
  // The default context of the device that it set last, to which it returns when `context` is destroyed.
  ContextId device_context = ContextId::None;
};

// The clocks of a System's streams and of the host threads that have called it.
//
// Threads order one another by means that we cannot see. So a thread starts with all that any thread has waited for,
// and what it has waited for passes to the others when it ends.
class HostClocks {
 public:
  HostThread& this_thread();
  Timeline open();
  // Its work must have been waited for.
  void close(Timeline timeline) { spare_.push_back(timeline); }

  const HostClock& of(Timeline timeline) const { return clocks_[timeline]; }
  // What at least one host thread has waited for.
  const HostClock& waited() const { return waited_; }
  // Then all work from now on comes after it.
  bool all_threads_know(Epoch epoch) const;

  // New work that this thread puts on a stream, or does itself.
  Epoch begin(Timeline timeline);
  // Work that this thread puts on the stream from now on comes after `clock`. Returns the stream's own.
  const HostClock& stream_waits(Timeline stream, const HostClock& clock = {});
  void host_waits(const HostClock& clock);

 private:
  struct Known {
    // Expires when the thread ends.
    std::weak_ptr<const void> life;
    HostThread thread;
  };

  std::deque<HostClock> clocks_;
  std::vector<Timeline> spare_;
  std::list<Known> threads_;
  HostClock waited_;
};

}  // namespace ascemu
