#pragma once

#include <map>
#include <mutex>
#include <set>

#include "isa/host/framework.h"
#include "torch_npu/npu.h"

namespace ascemu::npu {

using c10_npu::check_acl;
using c10_npu::kNpu;

inline thread_local aclrtStream current_stream = nullptr;

inline aclrtStream handle_of(const c10::Stream& stream) { return reinterpret_cast<aclrtStream>(stream.id()); }

// Each tensor has its own allocation, of its exact size. As under a caching allocator, the memory of one that has died
// stays good until a later tensor of its stream could take its place, and is freed in that stream's order.
//
// No acl call is made under the lock, since such a call waits for Python's.
class Allocator final : public c10::Allocator {
 public:
  c10::DataPtr allocate(size_t bytes) override {
    void* memory = nullptr;
    if (bytes != 0) {
      release([&](const Block& block) {
        return (block.stream == current_stream && block.bytes >= bytes) || dead_.size() > kMostDead ||
               dead_bytes_ > kMostDeadBytes;
      });
      TORCH_CHECK_WITH(OutOfMemoryError, aclrtMalloc(&memory, bytes, ACL_MEM_MALLOC_HUGE_FIRST) == ACL_SUCCESS,
                       "NPU out of memory: ", aclGetRecentErrMsg());
      const std::lock_guard lock(mutex_);
      live_[memory] = {memory, bytes, current_stream};
      in_use_ += bytes;
      peak_ = std::max(peak_, in_use_);
    }
    return {memory, memory, raw_deleter(), c10::Device(kNpu, 0)};
  }

  c10::DeleterFnPtr raw_deleter() const override {
    return [](void* memory) { static_cast<Allocator*>(c10::GetAllocator(kNpu))->retire(memory); };
  }

  void copy_data(void* to, const void* from, size_t bytes) const override {
    const auto size = static_cast<int64_t>(bytes);
    check_acl(framework::copy({to, size}, {const_cast<void*>(from), size}, current_stream));
  }

  void record_stream(const void* memory, const c10::Stream& stream) {
    const std::lock_guard lock(mutex_);
    if (const auto block = live_.find(memory); block != live_.end())
      block->second.other_streams.insert(handle_of(stream));
  }

  void release_all() {
    check_acl(aclrtSynchronizeDevice());
    release([](const Block& /*block*/) { return true; });
  }

  int64_t bytes_in_use(bool peak) {
    const std::lock_guard lock(mutex_);
    return static_cast<int64_t>(peak ? peak_ : in_use_);
  }

  void reset_peak() {
    const std::lock_guard lock(mutex_);
    peak_ = in_use_;
  }

 private:
  static constexpr size_t kMostDead = 64;
  static constexpr size_t kMostDeadBytes = size_t{1} << 30;

  struct Block {
    void* memory = nullptr;
    size_t bytes = 0;
    aclrtStream stream = nullptr;
    std::set<aclrtStream> other_streams;
  };

  void retire(void* memory) {
    const std::lock_guard lock(mutex_);
    auto block = live_.extract(memory);
    if (!block) return;
    in_use_ -= block.mapped().bytes;
    dead_bytes_ += block.mapped().bytes;
    dead_.push_back(std::move(block.mapped()));
  }

  // The oldest first.
  void release(const std::function<bool(const Block&)>& is_due) {
    for (;;) {
      std::unique_lock lock(mutex_);
      const auto due = std::ranges::find_if(dead_, is_due);
      if (due == dead_.end()) return;
      Block block = std::move(*due);
      dead_.erase(due);
      dead_bytes_ -= block.bytes;
      lock.unlock();
      check_acl(framework::free_on(block.memory, block.other_streams.empty() ? block.stream : after_all(block)));
    }
  }

  // A stream of our own waits for them, so that the user's streams are no more ordered than before.
  aclrtStream after_all(Block& block) {
    block.other_streams.insert(block.stream);
    aclrtStream waiter = waiter_;
    if (waiter == nullptr) check_acl(aclrtCreateStream(&waiter));
    waiter_ = waiter;
    for (const aclrtStream stream : block.other_streams) {
      aclrtEvent event = nullptr;
      check_acl(aclrtCreateEvent(&event));
      check_acl(aclrtRecordEvent(event, stream));
      check_acl(aclrtStreamWaitEvent(waiter, event));
      check_acl(aclrtDestroyEvent(event));
    }
    return waiter;
  }

  std::mutex mutex_;
  std::map<const void*, Block> live_;
  std::vector<Block> dead_;
  size_t in_use_ = 0;
  size_t peak_ = 0;
  size_t dead_bytes_ = 0;
  std::atomic<aclrtStream> waiter_ = nullptr;
};

// Never destroyed, since static tensors outlast this library's destructors.
inline Allocator& allocator() {
  static auto& only = *new Allocator;
  return only;
}

}  // namespace ascemu::npu
