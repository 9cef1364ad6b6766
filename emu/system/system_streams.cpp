// The devices, contexts, streams and events of a System.

#include <fmt/core.h>

#include "emu/system/system.h"

namespace ascemu {

// A program may well ask for each device until one is missing.
System::Device& System::device_numbered(int32_t number) {
  if (number >= 0 && number < device_count()) return devices_[number];
  const std::string message = fmt::format("there is no device {}; the device count is {}", number, device_count());
  host_findings_.add({FindingKind::BadOperand,
                      Severity::Warning,
                      message,
                      "choose a device below the count of aclrtGetDeviceCount",
                      {{host_findings_.caller()}}});
  throw Status{Failure::NoSuchDevice, message};
}

ContextId System::open_context(int32_t device) {
  const ContextId context = contexts_.create({device});
  contexts_.at(context).default_stream = streams_.create({context, clocks_.open()});
  return context;
}

ContextId System::activate(int32_t device) {
  ContextId& context = device_numbered(device).default_context;
  if (context == ContextId::None) context = open_context(device);
  return context;
}

void System::close_context(ContextId context) {
  std::vector<StreamId> own;
  for (const auto& [id, stream] : streams_.live()) {
    if (stream.context == context) own.push_back(id);
  }
  for (const StreamId stream : own) close_stream(stream, true);
  contexts_.destroy(context);
}

ContextId System::find_context() {
  HostThread& thread = clocks_.this_thread();
  for (const ContextId context : {thread.context, thread.device_context}) {
    if (contexts_.live().contains(context)) return context;
  }
  return default_device_ ? activate(*default_device_) : ContextId::None;
}

ContextId System::require_context() {
  if (const ContextId context = find_context(); context != ContextId::None) return context;
  const bool had_one = clocks_.this_thread().context != ContextId::None;
  const std::string message =
      had_one ? "this thread's device has been reset, or its context destroyed" : "this thread has set no device";
  host_findings_.add({FindingKind::BadOperand,
                      Severity::Error,
                      message,
                      "call aclrtSetDevice or aclrtSetCurrentContext first, in each thread that uses the device",
                      {{host_findings_.caller()}}});
  throw Status{Failure::NoContext, message};
}

Status System::find_device(int32_t device) {
  return serve([&] { device_numbered(device); });
}

Status System::set_device(int32_t device) {
  return serve([&] {
    HostThread& thread = clocks_.this_thread();
    thread.context = thread.device_context = activate(device);
    ++devices_[device].uses;
  });
}

Status System::reset_device(int32_t device, bool force) {
  return serve([&] {
    auto& [uses, default_context] = device_numbered(device);
    if (default_context == ContextId::None) throw Status{Failure::NoContext, "the device is not in use"};
    uses = force || uses == 0 ? 0 : uses - 1;
    if (uses == 0) close_context(std::exchange(default_context, ContextId::None));
  });
}

Status System::set_default_device(int32_t device) {
  return serve([&] {
    device_numbered(device);
    default_device_ = device;
  });
}

Status System::create_context(int32_t device, ContextId& context) {
  return serve([&] {
    activate(device);
    context = clocks_.this_thread().context = open_context(device);
  });
}

Status System::destroy_context(ContextId context) {
  return serve([&] {
    if (devices_[contexts_.at(context).device].default_context == context) {
      throw Status{Failure::BadArgument, "a default context ends only with aclrtResetDevice"};
    }
    close_context(context);
  });
}

Status System::set_context(ContextId context) {
  return serve([&] {
    contexts_.at(context);
    clocks_.this_thread().context = context;
  });
}

Status System::current_context(ContextId& context, int32_t& device) {
  return serve([&] {
    context = find_context();
    if (context == ContextId::None) throw Status{Failure::NoContext, "this thread has set no device"};
    device = contexts_.at(context).device;
  });
}

StreamId System::stream_named(StreamId stream) {
  if (stream == StreamId::Default) return contexts_.at(require_context()).default_stream;
  streams_.at(stream);
  return stream;
}

const HostClock& System::clock_of(StreamId stream) { return clocks_.of(streams_.at(stream_named(stream)).timeline); }

void System::close_stream(StreamId stream, bool with_its_context) {
  const Timeline timeline = streams_.at(stream).timeline;
  finish_waiting(clock_of(stream));
  failures_.erase(timeline);
  clocks_.close(timeline);
  streams_.destroy(stream, with_its_context);
}

Status System::create_stream(StreamId& stream) {
  return serve([&] { stream = streams_.create({require_context(), clocks_.open()}); });
}

Status System::destroy_stream(StreamId stream) {
  return serve([&] {
    if (streams_.went_with_its_owner(stream)) throw Status{Failure::BadHandle, "the stream ended with its context"};
    if (contexts_.at(streams_.at(stream).context).default_stream == stream) {
      throw Status{Failure::BadArgument, "a default stream ends only with its context"};
    }
    close_stream(stream, false);
  });
}

Status System::resolve(StreamId& stream) {
  return serve([&] { stream = stream_named(stream); });
}

Status System::stop_on_failure(StreamId stream, bool stop) {
  return serve([&] { contexts_.at(streams_.at(stream_named(stream)).context).stops_on_failure = stop; });
}

HostWork System::begin_work(std::optional<StreamId> stream, std::string name, SiteId site) {
  if (!stream) {
    require_context();
    return {clocks_.begin(clocks_.this_thread().timeline), site, std::move(name), false};
  }
  const auto [context, timeline] = streams_.at(stream_named(*stream));
  if (const Status& stopped = contexts_.at(context).stopped; !stopped.ok()) throw Status(stopped);
  return {clocks_.begin(timeline), site, std::move(name), true};
}

Status System::call_on(StreamId stream, const std::function<void()>& function) {
  Status status = serve([&] { pinned_.release(clocks_.of(begin_work(stream, "", 0).epoch.timeline)); });
  if (status.ok()) function();
  return status;
}

Status System::create_event(EventId& event) {
  return serve([&] {
    require_context();
    event = events_.create({});
  });
}

Status System::destroy_event(EventId event) {
  return serve([&] {
    events_.at(event);
    events_.destroy(event);
  });
}

Status System::record(EventId event, StreamId stream) {
  return serve([&] {
    const Timeline timeline = streams_.at(stream_named(stream)).timeline;
    events_.at(event) = {clocks_.stream_waits(timeline), std::chrono::steady_clock::now()};
  });
}

// The host may still wait for what it captured, since the reset is itself only queued.
Status System::reset(EventId event, StreamId stream) {
  return serve([&] {
    stream_named(stream);
    events_.at(event);
  });
}

Status System::wait(StreamId stream, EventId event) {
  return serve([&] { clocks_.stream_waits(streams_.at(stream_named(stream)).timeline, events_.at(event).captured); });
}

Status System::time_of(EventId event, std::chrono::steady_clock::time_point& recorded) {
  return serve([&] {
    if (!events_.at(event).recorded) throw Status{Failure::BadArgument, "the event has not been recorded"};
    recorded = *events_.at(event).recorded;
  });
}

void System::finish_waiting(const HostClock& clock) {
  clocks_.host_waits(clock);
  pinned_.release(clocks_.waited());
  races_.forget_what_all_know();
}

void System::wait_for(const HostClock& clock) {
  Status first;
  std::erase_if(failures_, [&](const auto& entry) {
    const auto& [epoch, status] = entry.second;
    if (first.ok() && clock.covers(epoch)) first = status;
    return clock.covers(epoch);
  });
  finish_waiting(clock);
  if (!first.ok()) throw std::move(first);
}

Status System::synchronize(StreamId stream) {
  return serve([&] {
    wait_for(clock_of(stream));
    const Status& stopped = contexts_.at(streams_.at(stream_named(stream)).context).stopped;
    if (!stopped.ok()) throw Status(stopped);
  });
}

Status System::synchronize(EventId event) {
  return serve([&] { wait_for(events_.at(event).captured); });
}

Status System::synchronize_device() {
  return serve([&] {
    const int32_t device = contexts_.at(require_context()).device;
    HostClock all;
    for (const auto& [id, stream] : streams_.live()) {
      if (contexts_.at(stream.context).device == device) all.join(clocks_.of(stream.timeline));
    }
    wait_for(all);
  });
}

}  // namespace ascemu
