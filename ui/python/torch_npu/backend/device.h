#pragma once

// The device, its streams and events, and pinned memory.

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/detail/PrivateUse1HooksInterface.h>
#include <c10/core/impl/alloc_cpu.h>

#include "tensors.h"

namespace ascemu::npu {

inline c10::Stream stream_with(aclrtStream handle) {
  return c10::Stream(c10::Stream::UNSAFE, {kNpu, 0}, reinterpret_cast<c10::StreamId>(handle));
}

struct Guard final : c10::impl::DeviceGuardImplInterface {
  c10::DeviceType type() const override { return kNpu; }
  c10::DeviceIndex deviceCount() const noexcept override { return 1; }
  c10::Device getDevice() const override { return {kNpu, 0}; }
  void setDevice(c10::Device device) const override { check_device(device); }
  void uncheckedSetDevice(c10::Device /*device*/) const noexcept override {}
  c10::Device exchangeDevice(c10::Device device) const override { return check_device(device), getDevice(); }
  void synchronizeDevice(c10::DeviceIndex /*device*/) const override { check_acl(aclrtSynchronizeDevice()); }

  c10::Stream getStream(c10::Device /*device*/) const override { return stream_with(current_stream); }
  c10::Stream getDefaultStream(c10::Device /*device*/) const override { return stream_with(nullptr); }
  c10::Stream getStreamFromGlobalPool(c10::Device device, bool /*high_priority*/) const override {
    return getNewStream(device, 0);
  }
  // PyTorch never destroys a stream, and so they come from a pool, as the real ones do.
  c10::Stream getNewStream(c10::Device device, int /*priority*/) const override {
    constexpr size_t kPoolSize = 32;
    static std::array<std::atomic<aclrtStream>, kPoolSize> pool{};
    static std::atomic<size_t> next = 0;
    check_device(device);
    std::atomic<aclrtStream>& slot = pool[next++ % kPoolSize];
    aclrtStream stream = slot;
    if (stream == nullptr) check_acl(aclrtCreateStream(&stream));
    return stream_with(slot = stream);
  }
  c10::Stream exchangeStream(c10::Stream stream) const override {
    return stream_with(std::exchange(current_stream, handle_of(stream)));
  }
  void synchronizeStream(const c10::Stream& stream) const override {
    check_acl(aclrtSynchronizeStream(handle_of(stream)));
  }
  bool queryStream(const c10::Stream& stream) const override { return synchronizeStream(stream), true; }
  void recordDataPtrOnStream(const c10::DataPtr& memory, const c10::Stream& stream) const override {
    allocator().record_stream(memory.get(), stream);
  }

  // An event is made when it is first recorded.
  void record(void** event, const c10::Stream& stream, c10::DeviceIndex /*device*/,
              c10::EventFlag /*flag*/) const override {
    if (*event == nullptr) check_acl(aclrtCreateEvent(event));
    check_acl(aclrtRecordEvent(*event, handle_of(stream)));
  }
  void destroyEvent(void* event, c10::DeviceIndex /*device*/) const noexcept override {
    if (event != nullptr) aclrtDestroyEvent(event);
  }
  void block(void* event, const c10::Stream& stream) const override {
    if (event != nullptr) check_acl(aclrtStreamWaitEvent(handle_of(stream), event));
  }
  void synchronizeEvent(void* event) const override {
    if (event != nullptr) check_acl(aclrtSynchronizeEvent(event));
  }
  bool queryEvent(void* event) const override { return synchronizeEvent(event), true; }
  double elapsedTime(void* start, void* end, c10::DeviceIndex /*device*/) const override {
    float milliseconds = 0;
    check_acl(aclrtEventElapsedTime(&milliseconds, start, end));
    return milliseconds;
  }
};

// Ordinary memory, which only says that it is pinned.
class PinnedAllocator final : public c10::Allocator {
 public:
  static PinnedAllocator& get() {
    static auto& only = *new PinnedAllocator;
    return only;
  }

  c10::DataPtr allocate(size_t bytes) override {
    void* memory = c10::alloc_cpu(bytes);
    const std::lock_guard lock(mutex_);
    live_.insert(memory);
    return {memory, memory, raw_deleter(), c10::kCPU};
  }

  c10::DeleterFnPtr raw_deleter() const override {
    return [](void* memory) {
      const std::lock_guard lock(get().mutex_);
      get().live_.erase(memory);
      c10::free_cpu(memory);
    };
  }

  void copy_data(void* to, const void* from, size_t bytes) const override { default_copy_data(to, from, bytes); }

  bool holds(const void* memory) {
    const std::lock_guard lock(mutex_);
    return live_.contains(memory);
  }

 private:
  std::mutex mutex_;
  std::set<const void*> live_;
};

struct Hooks final : at::PrivateUse1HooksInterface {
  bool isBuilt() const override { return true; }
  bool isAvailable() const override { return true; }
  bool hasPrimaryContext(c10::DeviceIndex /*device*/) const override { return true; }
  c10::DeviceIndex deviceCount() const override { return 1; }
  at::Device getDeviceFromPtr(void* /*memory*/) const override { return {kNpu, 0}; }
  bool isPinnedPtr(const void* memory) const override { return PinnedAllocator::get().holds(memory); }
  c10::Allocator* getPinnedMemoryAllocator() const override { return &PinnedAllocator::get(); }
  void resizePrivateUse1Bytes(const c10::Storage& storage, size_t bytes) const override {
    resize_storage(storage, bytes);
  }

  // Random numbers are drawn on the CPU.
  const at::Generator& getDefaultGenerator(c10::DeviceIndex /*device*/) const override {
    return at::detail::getDefaultCPUGenerator();
  }
  at::Generator getNewGenerator(c10::DeviceIndex /*device*/) const override { return at::detail::createCPUGenerator(); }
};

}  // namespace ascemu::npu
