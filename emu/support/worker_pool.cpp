#include "emu/support/worker_pool.h"

#include <sched.h>

namespace ascemu {

unsigned usable_processors() {
  cpu_set_t allowed;
  sched_getaffinity(0, sizeof allowed, &allowed);
  return CPU_COUNT(&allowed);
}

WorkerPool::WorkerPool(unsigned threads) {
  for (unsigned i = 1; i < threads; ++i) helpers_.emplace_back([this] { serve(); });
}

WorkerPool::~WorkerPool() {
  stopping_ = true;
  ++batch_;
  batch_.notify_all();
  for (std::thread& helper : helpers_) helper.join();
}

void WorkerPool::run(uint32_t count, const std::function<void(uint32_t)>& task) {
  task_ = &task;
  count_ = count;
  unfinished_ = count;
  unclaimed_ = count;
  if (count > 1 && !helpers_.empty()) {
    ++batch_;
    batch_.notify_all();
  }
  work();
  for (uint32_t left = 0; (left = unfinished_) != 0;) unfinished_.wait(left);
}

void WorkerPool::serve() {
  while (true) {
    const uint32_t seen = batch_;
    if (stopping_) return;
    work();
    batch_.wait(seen);
  }
}

void WorkerPool::work() {
  for (uint32_t left = unclaimed_; left != 0;) {
    if (!unclaimed_.compare_exchange_weak(left, left - 1)) continue;
    (*task_)(count_ - left);
    if (--unfinished_ == 0) unfinished_.notify_one();
    left = unclaimed_;
  }
}

}  // namespace ascemu
