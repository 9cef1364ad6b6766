// Devices, contexts, streams and events. There is one device, which answers to every id.

#include <fmt/format.h>

#include <chrono>
#include <map>
#include <mutex>
#include <optional>

#include "emu/api/acl_error.h"
#include "emu/system/session.h"

namespace {

using ascemu::acl::deliver;
using ascemu::acl::failure;
using Moment = std::chrono::steady_clock::time_point;

// The live handles of one kind. A handle is a number that is never used again, so a stale one is always noticed.
template <class State>
class AclHandles {
 public:
  explicit AclHandles(const char* noun) : noun_(noun) {}

  aclError create(void** handle, State state = {}) {
    const std::lock_guard lock(mutex_);
    void* const fresh = reinterpret_cast<void*>(++created_);
    if (handle != nullptr) live_[fresh] = state;
    return deliver(handle, fresh);
  }

  aclError destroy(void* handle) {
    const std::lock_guard lock(mutex_);
    return live_.erase(handle) == 1 ? ACL_SUCCESS : unknown();
  }

  template <class Use>
  aclError with(void* handle, Use use) {
    const std::lock_guard lock(mutex_);
    const auto entry = live_.find(handle);
    if (entry == live_.end()) return unknown();
    use(entry->second);
    return ACL_SUCCESS;
  }

  aclError check(void* handle) {
    return with(handle, [](const State& /*state*/) {});
  }

 private:
  aclError unknown() const {
    return failure(ACL_ERROR_INVALID_PARAM, fmt::format("the {} was never created, or has been destroyed", noun_));
  }

  const char* noun_;
  std::mutex mutex_;
  std::map<void*, State> live_;
  uintptr_t created_ = 0;
};

// A context knows its device, and an event when it was last recorded.
AclHandles<int32_t> acl_contexts("context");
AclHandles<bool> acl_streams("stream");
AclHandles<std::optional<Moment>> acl_events("event");

thread_local aclrtContext current_context = nullptr;

aclError check_device(int32_t device) {
  if (device >= 0) return ACL_SUCCESS;
  return failure(ACL_ERROR_RT_INVALID_DEVICEID, fmt::format("there is no device {}", device));
}

aclError require_context() {
  if (current_context != nullptr) return ACL_SUCCESS;
  return failure(ACL_ERROR_RT_CONTEXT_NULL, "this thread has no device; call aclrtSetDevice first");
}

}  // namespace

aclError aclInit(const char* /*config_path*/) {
  // Bad options are reported now, before the program does any work.
  ascemu::session::chip();
  return ACL_SUCCESS;
}

aclError aclFinalize() { return ACL_SUCCESS; }

aclError aclrtSetDevice(int32_t device) {
  aclrtContext context = nullptr;
  return aclrtCreateContext(&context, device);
}

aclError aclrtResetDevice(int32_t device) {
  current_context = nullptr;
  return check_device(device);
}

aclError aclrtResetDeviceForce(int32_t device) { return aclrtResetDevice(device); }

aclError aclrtGetDevice(int32_t* device) {
  int32_t current = 0;
  if (const aclError error = require_context()) return error;
  if (const aclError error = acl_contexts.with(current_context, [&](int32_t id) { current = id; })) return error;
  return deliver(device, current);
}

aclError aclrtGetDeviceCount(uint32_t* count) { return deliver(count, 1); }

aclError aclrtGetRunMode(aclrtRunMode* mode) { return deliver(mode, ACL_HOST); }

aclError aclrtSynchronizeDevice() { return ACL_SUCCESS; }

const char* aclrtGetSocName() {
  static const std::string name = fmt::format("Ascend{}", ascemu::session::chip().name);
  return name.c_str();
}

aclError aclrtGetDeviceInfo(uint32_t /*device*/, aclrtDevAttr attribute, int64_t* value) {
  const ascemu::Chip& chip = ascemu::session::chip();
  switch (attribute) {
    case ACL_DEV_ATTR_AICORE_CORE_NUM:
    case ACL_DEV_ATTR_CUBE_CORE_NUM: return deliver(value, chip.cores(ascemu::CoreKind::AIC));
    case ACL_DEV_ATTR_VECTOR_CORE_NUM: return deliver(value, chip.cores(ascemu::CoreKind::AIV));
    case ACL_DEV_ATTR_TOTAL_GLOBAL_MEM_SIZE: return deliver(value, int64_t{chip.gm_gib} << 30);
    case ACL_DEV_ATTR_L2_CACHE_SIZE: return deliver(value, int64_t{chip.l2_mib} << 20);
  }
  return failure(ACL_ERROR_INVALID_PARAM, "ascemu does not model this device attribute");
}

aclError aclGetDeviceCapability(uint32_t device, aclDeviceInfo info, int64_t* value) {
  switch (info) {
    case ACL_DEVICE_INFO_AI_CORE_NUM: return aclrtGetDeviceInfo(device, ACL_DEV_ATTR_AICORE_CORE_NUM, value);
    case ACL_DEVICE_INFO_VECTOR_CORE_NUM: return aclrtGetDeviceInfo(device, ACL_DEV_ATTR_VECTOR_CORE_NUM, value);
    case ACL_DEVICE_INFO_L2_SIZE: return aclrtGetDeviceInfo(device, ACL_DEV_ATTR_L2_CACHE_SIZE, value);
  }
  return failure(ACL_ERROR_INVALID_PARAM, "ascemu does not model this device capability");
}

// Kernels only hand this to SetSyncBaseAddr, which needs no memory behind it.
aclError aclrtGetHardwareSyncAddr(void** address) { return deliver(address, nullptr); }

aclError aclrtCreateContext(aclrtContext* context, int32_t device) {
  if (const aclError error = check_device(device)) return error;
  if (const aclError error = acl_contexts.create(context, device)) return error;
  return aclrtSetCurrentContext(*context);
}

aclError aclrtDestroyContext(aclrtContext context) {
  if (context == current_context) current_context = nullptr;
  return acl_contexts.destroy(context);
}

aclError aclrtSetCurrentContext(aclrtContext context) {
  return acl_contexts.with(context, [context](int32_t /*device*/) { current_context = context; });
}

aclError aclrtGetCurrentContext(aclrtContext* context) {
  if (const aclError error = require_context()) return error;
  return deliver(context, current_context);
}

aclError aclrtCreateStream(aclrtStream* stream) { return acl_streams.create(stream); }

aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t /*priority*/, uint32_t /*flags*/) {
  return aclrtCreateStream(stream);
}

aclError aclrtDestroyStream(aclrtStream stream) { return acl_streams.destroy(stream); }

aclError aclrtDestroyStreamForce(aclrtStream stream) { return aclrtDestroyStream(stream); }

// Null is the default stream.
aclError aclrtSynchronizeStream(aclrtStream stream) {
  return stream == nullptr ? ACL_SUCCESS : acl_streams.check(stream);
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t /*timeout*/) {
  return aclrtSynchronizeStream(stream);
}

aclError aclrtCreateEvent(aclrtEvent* event) { return acl_events.create(event); }

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t /*flags*/) { return aclrtCreateEvent(event); }

aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t /*flags*/) { return aclrtCreateEvent(event); }

aclError aclrtDestroyEvent(aclrtEvent event) { return acl_events.destroy(event); }

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  if (const aclError error = aclrtSynchronizeStream(stream)) return error;
  return acl_events.with(event, [](std::optional<Moment>& recorded) { recorded = Moment::clock::now(); });
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) { return aclrtStreamWaitEvent(stream, event); }

aclError aclrtSynchronizeEvent(aclrtEvent event) { return acl_events.check(event); }

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  if (const aclError error = aclrtSynchronizeStream(stream)) return error;
  return aclrtSynchronizeEvent(event);
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
  if (const aclError error = aclrtSynchronizeEvent(event)) return error;
  return deliver(status, ACL_EVENT_RECORDED_STATUS_COMPLETE);
}

aclError aclrtEventElapsedTime(float* milliseconds, aclrtEvent start, aclrtEvent end) {
  std::optional<Moment> first;
  std::optional<Moment> last;
  acl_events.with(start, [&](const std::optional<Moment>& recorded) { first = recorded; });
  acl_events.with(end, [&](const std::optional<Moment>& recorded) { last = recorded; });
  if (!first || !last) return failure(ACL_ERROR_INVALID_PARAM, "both events must have been recorded");
  return deliver(milliseconds, std::chrono::duration<float, std::milli>(*last - *first).count());
}
