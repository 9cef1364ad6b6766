#include "emu/base/worker_pool.h"

#include <sched.h>

namespace ascemu {

unsigned usable_processors() {
  cpu_set_t allowed;
  sched_getaffinity(0, sizeof allowed, &allowed);
  return CPU_COUNT(&allowed);
}

WorkerPool::WorkerPool(unsigned threads) : threads_(threads) {
  for (unsigned i = 1; i < threads; ++i) helpers_.emplace_back([this, i] { serve(i); });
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
  if (taken_.size() < count) taken_ = std::vector<std::atomic<bool>>(count);
  for (uint32_t i = 0; i < count; ++i) taken_[i].store(false, std::memory_order_relaxed);
  unfinished_ = count;
  unclaimed_ = count;
  if (count > 1 && !helpers_.empty()) {
    ++batch_;
    batch_.notify_all();
  }
  work(0);
  for (uint32_t left = 0; (left = unfinished_) != 0;) unfinished_.wait(left);
}

void WorkerPool::serve(unsigned thread) {
  while (true) {
    const uint32_t seen = batch_;
    if (stopping_) return;
    work(thread);
    batch_.wait(seen);
  }
}

// A thread takes its own stretch from the front, and then the others' from the back. A task of the same number then
// mostly runs on the same thread in each batch, where its data still is.
uint32_t WorkerPool::take_task(unsigned thread) {
  const uint32_t begin = count_ * thread / threads_;
  const uint32_t end = count_ * (thread + 1) / threads_;
  const auto take = [this](uint32_t task) {
    return !taken_[task].load(std::memory_order_relaxed) && !taken_[task].exchange(true);
  };
  for (uint32_t task = begin; task < end; ++task) {
    if (take(task)) return task;
  }
  for (uint32_t task = begin;;) {
    task = (task == 0 ? count_ : task) - 1;
    if (take(task)) return task;
  }
}

void WorkerPool::work(unsigned thread) {
  for (uint32_t left = unclaimed_; left != 0;) {
    if (!unclaimed_.compare_exchange_weak(left, left - 1)) continue;
    (*task_)(take_task(thread));
    if (--unfinished_ == 0) unfinished_.notify_one();
    left = unclaimed_;
  }
}

}  // namespace ascemu
