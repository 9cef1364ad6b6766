#include "emu/system/host_clocks.h"

#include <algorithm>

#include "emu/base/per_thread.h"

namespace ascemu {
namespace {

using ThreadLife = std::shared_ptr<const void>;

const ThreadLife& life_of_this_thread() {
  return per_thread([] { return ThreadLife(std::make_shared<char>()); });
}

}  // namespace

void HostClock::join(Epoch epoch) {
  if (ticks_.size() <= epoch.timeline) ticks_.resize(epoch.timeline + 1);
  ticks_[epoch.timeline] = std::max(ticks_[epoch.timeline], epoch.tick);
}

void HostClock::join(const HostClock& other) {
  for (Timeline timeline = other.ticks_.size(); timeline-- > 0;) join({timeline, other.ticks_[timeline]});
}

HostThread& HostClocks::this_thread() {
  const ThreadLife& life = life_of_this_thread();
  HostThread* own = nullptr;
  for (auto known = threads_.begin(); known != threads_.end();) {
    const ThreadLife other = known->life.lock();
    if (other == life) own = &known->thread;
    if (other != nullptr) {
      ++known;
      continue;
    }
    const Timeline ended = known->thread.timeline;
    known = threads_.erase(known);
    for (const Known& rest : threads_) clocks_[rest.thread.timeline].join(clocks_[ended]);
    close(ended);
  }
  if (own != nullptr) return *own;
  const Timeline timeline = open();
  clocks_[timeline].join(waited_);
  return threads_.emplace_back(Known{life, {timeline}}).thread;
}

// A timeline that is used again goes on counting, so no clock takes its new work for finished.
Timeline HostClocks::open() {
  if (spare_.empty()) {
    clocks_.emplace_back();
    return clocks_.size() - 1;
  }
  const Timeline timeline = spare_.back();
  spare_.pop_back();
  return timeline;
}

bool HostClocks::all_threads_know(Epoch epoch) const {
  return std::ranges::all_of(threads_, [&](const Known& known) { return of(known.thread.timeline).covers(epoch); });
}

Epoch HostClocks::begin(Timeline timeline) {
  const Epoch epoch{timeline, stream_waits(timeline).of(timeline) + 1};
  clocks_[timeline].join(epoch);
  if (timeline == this_thread().timeline) waited_.join(epoch);
  return epoch;
}

const HostClock& HostClocks::stream_waits(Timeline stream, const HostClock& clock) {
  const Timeline thread = this_thread().timeline;
  clocks_[stream].join(clocks_[thread]);
  clocks_[stream].join(clock);
  return clocks_[stream];
}

void HostClocks::host_waits(const HostClock& clock) {
  const Timeline thread = this_thread().timeline;
  clocks_[thread].join(clock);
  waited_.join(clock);
}

}  // namespace ascemu
