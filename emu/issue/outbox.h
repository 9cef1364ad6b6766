#pragma once

#include <algorithm>
#include <deque>
#include <mutex>
#include <vector>

namespace ascemu {

// The messages that a vector core has left for its cube core, which may be running on another thread.
class Outbox {
 public:
  void clear() { messages_.clear(); }

  void push(const void* message, size_t bytes) {
    const auto* first = static_cast<const std::byte*>(message);
    const std::lock_guard lock(mutex_);
    messages_.emplace_back(first, first + bytes);
  }

  void pop(void* message) {
    const std::lock_guard lock(mutex_);
    std::ranges::copy(messages_.front(), static_cast<std::byte*>(message));
    messages_.pop_front();
  }

 private:
  std::mutex mutex_;
  std::deque<std::vector<std::byte>> messages_;
};

}  // namespace ascemu
