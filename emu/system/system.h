#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "emu/machine/schedule.h"
#include "emu/system/device_addresses.h"
#include "emu/system/handle_table.h"
#include "emu/system/launch.h"
#include "emu/system/launch_footprint.h"
#include "emu/system/pinned_memory.h"
#include "isa/model/view.h"

namespace ascemu {

class Scheduler;

struct SystemOptions {
  const Chip* chip = &kChips[0];
  // 0 uses every processor.
  unsigned threads = 0;
  bool check = true;
  bool notes_redundant_sync = false;
  Schedule schedule;
  // Device pointers have no memory behind them.
  bool hides_gm = true;
  // Pinned memory faults while a copy uses it. A handler must then pass each fault to `explain_host_fault`.
  bool guards_pinned_memory = false;
};

// `rows` runs of `bytes`. The addresses decide the direction.
struct Copy {
  void* to = nullptr;
  const void* from = nullptr;
  int64_t bytes = 0;
  int64_t rows = 1;
  int64_t to_pitch = 0;
  int64_t from_pitch = 0;
};

// A host's view of its cards: devices, their memory, streams and events, and what is found in the use of them. It
// prints nothing, never ends the process, and handles signals only while a kernel runs. Any thread may call it.
//
// Work is done at once, in the order of the calls. Vector clocks tell which of that order the program has ensured.
class System {
 public:
  // Its calls come from within those of the System, which it must not call back.
  class Listener {
   public:
    virtual ~Listener() = default;

    virtual void kernel_printed(std::string_view /*text*/) {}
    virtual void launch_begins(const LaunchInfo& /*launch*/) {}
    virtual void round_ended() {}
    virtual void launch_ended(LaunchEnd /*end*/) {}
    // A launch could not begin.
    virtual void launch_refused() {}
    // Returns true to make the call fail for what it has found, although a card would go on.
    virtual bool findings_changed() { return false; }
  };

  // While it lasts, this is the System that the thread's kernels, acl calls and tiling functions use.
  class Scope {
   public:
    explicit Scope(System& system) : outer_(choose(&system)) {}
    ~Scope() { choose(outer_); }
    Scope(const Scope&) = delete;

   private:
    System* outer_;
  };
  // Returns the thread's previous choice. Either may be null.
  static System* choose(System* system);
  static System* chosen();
  // Within a Scope.
  static System& current() { return *chosen(); }

  // Throws std::system_error if there is no room for its address ranges.
  explicit System(const SystemOptions& options, Listener* listener = nullptr);
  ~System();

  const Chip& chip() const { return machine_.chip(); }
  SiteTable& sites() { return sites_; }
  const Findings& findings() const { return findings_; }
  // While no other thread calls, which `between_calls` ensures.
  Machine& machine() { return machine_; }
  void between_calls(const std::function<void()>& look) { static_cast<void>(serve(look)); }
  // An error in what the calling host code asks for.
  void report(FindingKind kind, const std::string& message, const std::string& fix);

  // Each thread has a current context, which belongs to a device and has a default stream.
  static int32_t device_count() { return 1; }
  Status find_device(int32_t device);
  // Counted: a device is reset when each `set_device` has had its `reset_device`.
  Status set_device(int32_t device);
  Status reset_device(int32_t device, bool force);
  // A thread that has set no device gets this one.
  Status set_default_device(int32_t device);
  Status create_context(int32_t device, ContextId& context);
  Status destroy_context(ContextId context);
  Status set_context(ContextId context);
  Status current_context(ContextId& context, int32_t& device);

  Status create_stream(StreamId& stream);
  Status destroy_stream(StreamId stream);
  // Replaces StreamId::Default by the stream that it stands for.
  Status resolve(StreamId& stream);
  // Whether its context takes no more work after a launch has failed.
  Status stop_on_failure(StreamId stream, bool stop);
  // Calls the function as a piece of the stream's work.
  Status call_on(StreamId stream, const std::function<void()>& function);

  Status create_event(EventId& event);
  Status destroy_event(EventId event);
  Status record(EventId event, StreamId stream);
  Status reset(EventId event, StreamId stream);
  Status wait(StreamId stream, EventId event);
  Status time_of(EventId event, std::chrono::steady_clock::time_point& recorded);

  // These return the failure of a launch that they wait for, once.
  Status synchronize(StreamId stream);
  Status synchronize(EventId event);
  Status synchronize_device();

  // For `tight`, see GlobalMemory::Allocation.
  Status allocate(size_t bytes, void*& pointer, bool tight = false);
  // GM that the host also reads and writes directly.
  Status allocate_shared(size_t bytes, void*& pointer);
  // With a stream, it comes after that stream's work, as the free of a caching allocator does.
  Status free(void* pointer, std::optional<StreamId> stream = {});
  Status allocate_pinned(size_t bytes, void*& pointer);
  Status free_pinned(void* pointer);
  // For any pointer in GM's address range, allocated or not.
  std::optional<int64_t> gm_offset(const void* pointer) const { return addresses_.offset_of(pointer); }
  // With no stream, the thread does it at once, and waits for nothing.
  Status copy(const Copy& copy, std::optional<StreamId> stream = {});
  Status fill(void* to, uint8_t value, int64_t bytes, std::optional<StreamId> stream = {});

  // Strided tensors in GM. The host may work on their `bytes` directly, and then says what it has done.
  Status find_view(const View& view, void*& bytes, std::vector<ViewBytes>& uninitialized);
  Status note_work(std::string name, std::span<const ViewUse> uses, StreamId stream);
  Status copy(const View& to, const View& from, StreamId stream);
  // Between calls: tells an observer that comes late of each allocation, and of what has been written.
  void describe_gm(Observer& observer) const;

  // A launch that is refused or fails makes the next wait for it fail, and later launches work.
  Status launch(PackedCall call, const LaunchConfig& config);
  // Ends the running launch after its current round. Safe in a signal handler.
  void interrupt();

  // For a handler of SIGSEGV. Reports host code that touched GM or guarded memory, and returns whether it can go on.
  bool explain_host_fault(const void* address, uintptr_t pc);
  // For pthread_atfork. The first returns false, and the second is not due, if the emulator itself forks.
  bool before_fork();
  void after_fork(bool in_child);

 private:
  struct Device {
    uint32_t uses = 0;
    ContextId default_context = ContextId::None;
  };
  struct Context {
    int32_t device = 0;
    StreamId default_stream = StreamId::Default;
    bool stops_on_failure = false;
    Status stopped;
  };
  struct Stream {
    ContextId context = ContextId::None;
    Timeline timeline = 0;
  };
  struct Event {
    HostClock captured;
    std::optional<std::chrono::steady_clock::time_point> recorded;
  };
  struct Failed {
    Epoch epoch;
    Status status;
  };
  // One end of a copy or a fill.
  struct Place {
    const std::byte* pointer = nullptr;
    std::optional<int64_t> gm_offset;
    std::span<std::byte> pinned;
  };

  // Each public call runs inside this. The functions below throw the Status of a failure.
  Status serve(const std::function<void()>& call);

  Device& device_numbered(int32_t number);
  ContextId open_context(int32_t device);
  ContextId activate(int32_t device);
  void close_context(ContextId context);
  ContextId find_context();
  ContextId require_context();
  StreamId stream_named(StreamId stream);
  const HostClock& clock_of(StreamId stream);
  void close_stream(StreamId stream, bool with_its_context);
  HostWork begin_work(std::optional<StreamId> stream, std::string name, SiteId site);
  void finish_waiting(const HostClock& clock);
  void wait_for(const HostClock& clock);

  int64_t place_allocation(size_t bytes, bool tight);
  Place place_of(const void* pointer) const;
  void apply(const HostEvent& event);
  void move_row(const Place& to, const Place& from, const Copy& copy, int64_t row, SiteId site);
  void note_transfer(const HostWork& work, const Copy& copy, const Place& to, const Place& from);
  void note_free(int64_t allocation, int64_t bytes, bool in_gm, const HostWork& work);
  HostWork begin_free(std::optional<StreamId> stream);

  int64_t offset_of_view(const View& view, HostEvent::Kind use);
  std::vector<ViewBytes> uninitialized_in(const View& view, int64_t offset) const;
  void note_uses(const HostWork& work, std::span<const ViewUse> uses, bool values_were_moved);

  Status run(PackedCall& call, const LaunchConfig& config, HostWork& work);
  LaunchEnd run_on_cores(PreparedLaunch& launch);
  std::string new_errors();

  SystemOptions options_;
  Listener& listener_;
  std::mutex mutex_;
  // The thread that holds it.
  std::atomic<std::thread::id> serving_;
  SiteTable sites_;
  Findings findings_;
  HostFindings host_findings_{sites_, findings_};

  DeviceAddresses addresses_;
  Machine machine_;
  std::unique_ptr<Observer> checker_;
  LaunchFootprint footprint_;
  // Made for the first launch.
  std::unique_ptr<Scheduler> scheduler_;
  PinnedMemory pinned_;

  std::vector<Device> devices_ = std::vector<Device>(device_count());
  std::optional<int32_t> default_device_;
  HandleTable<ContextId, Context> contexts_{"context", host_findings_};
  HandleTable<StreamId, Stream> streams_{"stream", host_findings_};
  HandleTable<EventId, Event> events_{"event", host_findings_};

  HostClocks clocks_;
  HostRaces races_{clocks_, host_findings_};
  // The first of each stream that no wait has returned yet.
  std::map<Timeline, Failed> failures_;
  // How often each error had been seen after the last launch.
  std::map<std::tuple<FindingKind, SiteId, SiteId>, uint64_t> error_counts_;
};

}  // namespace ascemu
