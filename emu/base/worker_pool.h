#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <thread>
#include <vector>

namespace ascemu {

unsigned usable_processors();

// Runs batches of tasks on the calling thread and on helper threads. Batches follow each other within microseconds, so
// the caller never waits for a helper to wake: it does the work itself.
class WorkerPool {
 public:
  explicit WorkerPool(unsigned threads);
  ~WorkerPool();

  // Calls task(0) to task(count - 1), and returns when all have returned.
  void run(uint32_t count, const std::function<void(uint32_t)>& task);

 private:
  void serve(unsigned thread);
  void work(unsigned thread);
  // For a thread that has claimed one.
  uint32_t take_task(unsigned thread);

  const std::function<void(uint32_t)>* task_ = nullptr;
  unsigned threads_;
  uint32_t count_ = 0;
  std::vector<std::atomic<bool>> taken_;
  std::atomic<uint32_t> unclaimed_ = 0;
  std::atomic<uint32_t> unfinished_ = 0;
  std::atomic<uint32_t> batch_ = 0;
  std::atomic<bool> stopping_ = false;
  std::vector<std::thread> helpers_;
};

}  // namespace ascemu
