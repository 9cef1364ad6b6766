#pragma once

#include "isa/kernel/memory/buffers.h"

namespace ascemu::shim {

// The producer and the consumer of a buffer whose data comes from one memory and goes to another.
constexpr Route route_between(Space from, Space to) {
  switch (from) {
    case Space::GM: return {Pipe::MTE2, to == Space::UB ? Pipe::V : to == Space::L1 ? Pipe::MTE1 : Pipe::M};
    case Space::UB:
      if (to == Space::GM) return {Pipe::V, Pipe::MTE3};
      return to == Space::L1 ? Route{Pipe::MTE3, Pipe::MTE1} : Route{Pipe::MTE2, Pipe::MTE3};
    case Space::L1: return {Pipe::MTE1, to == Space::FB ? Pipe::FIX : Pipe::M};
    default: return {Pipe::M, Pipe::FIX};
  }
}

// What a queue's template arguments say.
struct QueueKind {
  CoreKind core;
  BufferOwner owner;
  Space space;
  Route route;
  uint8_t depth;
  // FreeTensor raises a flag for the producer. The Matmul library does that itself for a TSCM filled from UB.
  bool signals_free;
  // Its buffers may be freed by another queue.
  bool loops;
  // Each buffer has a mutex, in place of flags.
  bool uses_mutexes = false;
};

// The state of a TQue or TBuf. Calls that cannot go on stop the launch on a core that has the queue's memory.
class QueueState {
 public:
  explicit QueueState(const QueueKind& kind) : kind_(kind) {}

  ASCEMU_ENTRY void attach(Buffer* buffers, uint32_t count);
  ASCEMU_ENTRY void place(uint32_t index, uint32_t begin, uint32_t bytes);
  // Both of the above, for buffers that lie side by side.
  ASCEMU_ENTRY void lay_out(Buffer* buffers, uint32_t count, uint32_t begin, uint32_t bytes_each);

  ASCEMU_ENTRY Buffer* allocate(DType type);
  ASCEMU_ENTRY void enqueue(Buffer* buffer, DType type, Route route);
  ASCEMU_ENTRY Buffer* dequeue(DType type, Route route);
  ASCEMU_ENTRY void dequeue_in_place(Buffer* buffer, DType type);
  ASCEMU_ENTRY void release(Buffer* buffer, DType type);
  ASCEMU_ENTRY void await_all_free();

  // A copy of the first buffer, which stays valid whatever becomes of the TPipe.
  ASCEMU_ENTRY const Buffer& first() const;
  Buffer* buffers() const { return buffers_; }
  uint32_t enqueued() const { return enqueued_; }
  bool has_free_buffer() const;

 private:
  bool present() const;
  void require_buffers() const;
  Buffer* refuse(QueueOp op, DType type, const Buffer* culprit = nullptr) const;

  QueueKind kind_;
  Buffer first_;
  Buffer* buffers_ = nullptr;
  Buffer* oldest_ = nullptr;
  Buffer* newest_ = nullptr;
  uint8_t count_ = 0;
  uint8_t cursor_ = 0;
  uint8_t enqueued_ = 0;
};

}  // namespace ascemu::shim
