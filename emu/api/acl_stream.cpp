// Streams and events. No wait ever times out, since the work is done by then.

#include <fmt/core.h>

#include "emu/api/current.h"

namespace {

using ascemu::EventId;
using ascemu::StreamId;
using ascemu::System;
using ascemu::api::call;
using ascemu::api::deliver;
using ascemu::api::id_of;
using EventTime = std::chrono::steady_clock::time_point;

template <class Id>
aclError create_handle(void** handle, ascemu::Status (System::*create)(Id&)) {
  if (handle == nullptr) return ascemu::api::null_result();
  Id id{};
  if (const aclError error = call([&](System& system) { return (system.*create)(id); })) return error;
  return deliver(handle, reinterpret_cast<void*>(id));
}

aclError resolve_stream(aclrtStream stream, StreamId& id) {
  id = id_of<StreamId>(stream);
  return call([&id](System& system) { return system.resolve(id); });
}

aclError time_of(aclrtEvent event, EventTime& time) {
  return call([&](System& system) { return system.time_of(id_of<EventId>(event), time); });
}

// To learn that work has finished is to have waited for it. A loop that asks ends even if the work failed.
template <class Answer>
aclError answer_after_waiting(Answer* answer, Answer complete, aclError waited) {
  const aclError delivered = deliver(answer, complete);
  return waited != ACL_SUCCESS ? waited : delivered;
}

}  // namespace

aclError aclrtCreateStream(aclrtStream* stream) { return create_handle(stream, &System::create_stream); }

aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t /*priority*/, uint32_t flags) {
  if ((flags & (ACL_STREAM_PERSISTENT | ACL_STREAM_CPU_SCHEDULE | ACL_STREAM_DEVICE_USE_ONLY)) != 0) {
    return ascemu::api::unsupported("streams that belong to a model or to the AI CPU");
  }
  return aclrtCreateStream(stream);
}

aclError aclrtDestroyStream(aclrtStream stream) {
  return call([=](System& system) { return system.destroy_stream(id_of<StreamId>(stream)); });
}

aclError aclrtDestroyStreamForce(aclrtStream stream) { return aclrtDestroyStream(stream); }

aclError aclrtSynchronizeStream(aclrtStream stream) {
  return call([=](System& system) { return system.synchronize(id_of<StreamId>(stream)); });
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t /*timeout*/) {
  return aclrtSynchronizeStream(stream);
}

aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status) {
  return answer_after_waiting(status, ACL_STREAM_STATUS_COMPLETE, aclrtSynchronizeStream(stream));
}

aclError aclrtCtxGetCurrentDefaultStream(aclrtStream* stream) {
  StreamId id{};
  if (const aclError error = resolve_stream(nullptr, id)) return error;
  return deliver(stream, reinterpret_cast<aclrtStream>(id));
}

aclError aclrtStreamGetId(aclrtStream stream, int32_t* number) {
  StreamId id{};
  if (const aclError error = resolve_stream(stream, id)) return error;
  return deliver(number, id);
}

aclError aclrtSetStreamFailureMode(aclrtStream stream, uint64_t mode) {
  return call(
      [=](System& system) { return system.stop_on_failure(id_of<StreamId>(stream), mode == ACL_STOP_ON_FAILURE); });
}

aclError aclrtSetStreamAttribute(aclrtStream stream, aclrtStreamAttr attribute, aclrtStreamAttrValue* value) {
  if (value == nullptr) return ascemu::api::failure(ACL_ERROR_INVALID_PARAM, "the value is null");
  if (attribute == ACL_STREAM_ATTR_FAILURE_MODE) return aclrtSetStreamFailureMode(stream, value->failureMode);
  if (attribute == ACL_STREAM_ATTR_FLOAT_OVERFLOW_CHECK && value->overflowSwitch != 0) {
    return ascemu::api::unsupported("a stream's check for floating-point overflow");
  }
  // Tags and priorities change nothing that a program can rely on.
  StreamId id{};
  return resolve_stream(stream, id);
}

aclError aclrtLaunchHostFunc(aclrtStream stream, aclrtHostFunc function, void* argument) {
  if (function == nullptr) return ascemu::api::failure(ACL_ERROR_INVALID_PARAM, "the function is null");
  return call([=](System& system) { return system.call_on(id_of<StreamId>(stream), [=] { function(argument); }); });
}

aclError aclmdlRICaptureGetInfo(aclrtStream stream, aclmdlRICaptureStatus* status, aclmdlRI* model) {
  StreamId id{};
  if (const aclError error = resolve_stream(stream, id)) return error;
  if (model != nullptr) *model = nullptr;
  return status == nullptr ? ACL_SUCCESS : deliver(status, ACL_MODEL_RI_CAPTURE_STATUS_NONE);
}

aclError aclmdlRICaptureThreadExchangeMode(aclmdlRICaptureMode* mode) {
  thread_local aclmdlRICaptureMode own = ACL_MODEL_RI_CAPTURE_MODE_GLOBAL;
  return mode == nullptr ? ascemu::api::null_result() : deliver(mode, std::exchange(own, *mode));
}

aclError aclmdlRICaptureBegin(aclrtStream /*stream*/, aclmdlRICaptureMode /*mode*/) {
  return ascemu::api::unsupported("the capture of a stream into a graph");
}

aclError aclrtCreateEvent(aclrtEvent* event) { return create_handle(event, &System::create_event); }

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t flags) {
  return (flags & ACL_EVENT_IPC) != 0 ? ascemu::api::unsupported("events between processes") : aclrtCreateEvent(event);
}

aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flags) {
  return aclrtCreateEventWithFlag(event, flags);
}

aclError aclrtDestroyEvent(aclrtEvent event) {
  return call([=](System& system) { return system.destroy_event(id_of<EventId>(event)); });
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  return call([=](System& system) { return system.record(id_of<EventId>(event), id_of<StreamId>(stream)); });
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) {
  return call([=](System& system) { return system.reset(id_of<EventId>(event), id_of<StreamId>(stream)); });
}

aclError aclrtSynchronizeEvent(aclrtEvent event) {
  return call([=](System& system) { return system.synchronize(id_of<EventId>(event)); });
}

aclError aclrtSynchronizeEventWithTimeout(aclrtEvent event, int32_t /*timeout*/) {
  return aclrtSynchronizeEvent(event);
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  return call([=](System& system) { return system.wait(id_of<StreamId>(stream), id_of<EventId>(event)); });
}

aclError aclrtStreamWaitEventWithTimeout(aclrtStream stream, aclrtEvent event, int32_t /*timeout*/) {
  return aclrtStreamWaitEvent(stream, event);
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
  return answer_after_waiting(status, ACL_EVENT_RECORDED_STATUS_COMPLETE, aclrtSynchronizeEvent(event));
}

aclError aclrtEventElapsedTime(float* milliseconds, aclrtEvent start, aclrtEvent end) {
  EventTime first;
  EventTime last;
  if (const aclError error = time_of(start, first)) return error;
  if (const aclError error = time_of(end, last)) return error;
  return deliver(milliseconds, std::chrono::duration<float, std::milli>(last - first).count());
}

aclError aclrtEventGetTimestamp(aclrtEvent event, uint64_t* microseconds) {
  EventTime time;
  if (const aclError error = time_of(event, time)) return error;
  return deliver(microseconds, std::chrono::duration_cast<std::chrono::microseconds>(time.time_since_epoch()).count());
}
