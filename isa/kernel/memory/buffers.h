#pragma once

#include "isa/kernel/sync/events.h"
#include "isa/model/insn/marker.h"

// The bookkeeping behind TPipe, TBufPool and their buffers. It lives in the emulator library, so that kernels do not
// compile it.

namespace ascemu::shim {

enum class BufferState : uint8_t { Free, Allocated, Enqueued, Dequeued };

// One buffer of a queue, or a TBuf.
struct Buffer {
  uint32_t begin = 0;
  uint32_t bytes = 0;
  int32_t user_tag = -1;
  Space space = Space::UB;
  CoreKind core = CoreKind::AIV;
  BufferOwner owner = BufferOwner::Buf;
  BufferState state = BufferState::Free;
  // A mixed kernel's buffers exist on both kinds of core, but issue nothing on the kind that lacks their memory.
  bool present = false;
  // A depth-0 queue holds its two event ids for good. Other queues hold one only while its flag is raised.
  bool keeps_ids = false;
  int8_t ready_id = 0;
  int8_t free_id = 0;
  // FreeTensor has raised a flag that nothing has waited for yet.
  bool free_pending = false;
  Route free_route;
  // The producer and consumer of its queue.
  Route route;
  Buffer* next_in_queue = nullptr;
  // Negative in a queue that uses flags.
  int8_t mutex = -1;

  void mark(QueueOp op, DType type, bool refused = false) const;
  void mark_misused(QueueOp op, DType type) const;
  void await_free();
  // An empty section of its mutex. A blocking one waits for the earlier sections; either signals when the pipe is done.
  void pass_mutex(Pipe pipe, bool blocking) const;
};

// The mutex ids of a block, shared by its queues and the kernel's own calls.
ASCEMU_ENTRY uint8_t take_mutex_id();
ASCEMU_ENTRY void give_back_mutex_id(uint32_t id);

// Tells the checker that a range is now a buffer. Warns if it does not fit in its memory.
ASCEMU_ENTRY void define_buffer(CoreKind core, const DefineBuffer& buffer);

// The part of one memory that is still to be handed out.
struct Arena {
  uint32_t begin = 0;
  uint32_t next = 0;
  uint32_t end = 0;
};

// The records of the buffers that one TPipe or TBufPool has handed out.
class BufferTable {
 public:
  BufferTable(Buffer* slots, uint32_t capacity) : slots_(slots), capacity_(capacity) {}

  ASCEMU_ENTRY Buffer* add(uint32_t count);
  ASCEMU_ENTRY void resize(uint32_t size);
  // Waits for the flags that FreeTensor left raised, and drops every record.
  ASCEMU_ENTRY void clear();

  Buffer* slot(uint32_t index) const { return slots_ + index; }
  uint32_t size() const { return size_; }

 private:
  Buffer* slots_;
  uint32_t capacity_;
  uint32_t size_ = 0;
};

// Which event ids are taken.
class EventIds {
 public:
  explicit EventIds(CoreKind core) : core_(core) {}

  // The lowest free id.
  ASCEMU_ENTRY int8_t peek(Route route) const;
  // For queues, whose ids show in their flags.
  [[gnu::always_inline]] int8_t take(Route route) {
    uint8_t& taken = taken_[route.from][route.to];
    const auto id = static_cast<int8_t>(taken != UINT8_MAX ? __builtin_ctz(~uint32_t{taken}) : peek(route));
    taken |= 1U << id;
    return id;
  }
  void give_back(Route route, int32_t id) { taken_[route.from][route.to] &= ~(1U << id); }
  // For the kernel's own calls.
  ASCEMU_ENTRY int8_t reserve(Route route);
  ASCEMU_ENTRY void release(Route route, int32_t id);
  void release_all();

 private:
  bool exists(Route route) const;

  using Bits = EnumArray<Pipe, EnumArray<Pipe, uint8_t>>;
  CoreKind core_;
  Bits taken_;
  Bits reserved_;
};

class PipeState {
 public:
  explicit PipeState(CoreKind core) : core_(core), events_(core) {}
  // Kernels do copy a TPipe. The copy goes on allocating from where the original stood, and holds none of its flags.
  PipeState(const PipeState& other) : core_(other.core_), events_(other.core_), arenas_(other.arenas_) {}
  PipeState& operator=(const PipeState& other) {
    if (this != &other) arenas_ = other.arenas_;
    return *this;
  }

  // The block's TPipe. Fails if there is none.
  ASCEMU_ENTRY static PipeState& current();

  ASCEMU_ENTRY void open();
  ASCEMU_ENTRY void reset();
  // False if it was not open.
  ASCEMU_ENTRY bool close();

  // Returns where `bytes` more bytes begin.
  ASCEMU_ENTRY uint32_t carve(Space space, uint64_t bytes);
  // TSCM buffers are taken from the top of L1 downwards: one copy per AIV, unless they share it.
  ASCEMU_ENTRY uint32_t carve_from_top(uint64_t bytes, bool shared);
  // What is left of a memory, as PopStackBuffer lends it.
  ASCEMU_ENTRY Arena lend_rest(Space space) const;

  const Arena& arena(Space space) const { return arenas_[space]; }
  EventIds& events() { return events_; }
  BufferTable& buffers() { return buffers_; }

 private:
  void forget_allocations();
  void reserve_cube_flags();

  static constexpr uint32_t kMaxBuffers = 64;
  CoreKind core_;
  bool open_ = false;
  EventIds events_;
  EnumArray<Space, Arena> arenas_;
  Buffer slots_[kMaxBuffers];
  BufferTable buffers_{slots_, kMaxBuffers};
};

// Returns where a TBufPool begins that uses the memory of another.
ASCEMU_ENTRY uint32_t share_pool(const Arena& shared, uint64_t bytes);
// Returns where `bytes` more bytes of a TBufPool begin.
ASCEMU_ENTRY uint32_t carve_from_pool(CoreKind core, Space space, Arena& pool, uint64_t bytes);

}  // namespace ascemu::shim
