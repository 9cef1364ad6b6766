#pragma once

#include "isa/model/chip/chip.h"
#include "isa/model/insn/kind.h"

namespace ascemu {

// Flags that auto sync inserts, and those inside library calls, use ids of their own that kernels cannot collide with.
// The first is waited for at once. The Matmul library leaves the others raised between calls.
inline constexpr int32_t kPrivateEventId = -128;
inline constexpr int32_t kPrivateEventIds = 5;

// Who asked for a flag or barrier: the kernel itself, a library call (TQue, ReduceSum, ...), or auto sync.
ASCEMU_ENUM(SyncAuthor, Kernel, Library, AutoSync)

struct Flag {
  Pipe from = Pipe::S;
  Pipe to = Pipe::V;
  int32_t id = 0;
  SyncAuthor author = SyncAuthor::Kernel;

  bool is_private() const { return id >= kPrivateEventId && id < kPrivateEventId + kPrivateEventIds; }
  void check(Rules& rules) const;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("from", self.from);
    visit("to", self.to);
    visit("id", self.id);
    visit("author", self.author);
  }
};

// Raises the flag once all earlier work on `from` has completed.
struct SetFlag : Flag {
  static constexpr const char* kName = "set_flag";
  Pipe pipe() const { return from; }
};

// Holds back `to` until the flag is raised, then clears it.
struct WaitFlag : Flag {
  static constexpr const char* kName = "wait_flag";
  Pipe pipe() const { return to; }
};

// Earlier work on one pipe completes before later work on it starts.
struct Barrier {
  static constexpr const char* kName = "pipe_barrier";
  Pipe on = Pipe::V;
  SyncAuthor author = SyncAuthor::Kernel;

  Pipe pipe() const { return on; }

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("on", self.on);
    visit("author", self.author);
  }
};

// PIPE_ALL: every pipe of the core drains before anything more is issued.
struct BarrierAll {
  static constexpr const char* kName = "pipe_barrier_all";
  SyncAuthor author = SyncAuthor::Kernel;

  static Pipe pipe() { return Pipe::S; }

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("author", self.author);
  }
};

// A mutex is granted in program order: a section waits for every release of its id that was issued earlier.
struct MutexCall {
  Pipe on = Pipe::V;
  uint32_t id = 0;
  // Otherwise the section starts at once, and its release waits for the earlier ones.
  bool blocking = true;
  SyncAuthor author = SyncAuthor::Kernel;

  Pipe pipe() const { return on; }
  void check(Rules& rules) const;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("on", self.on);
    visit("id", self.id);
    visit("blocking", self.blocking);
    visit("author", self.author);
  }
};

struct GetMutex : MutexCall {
  static constexpr const char* kName = "get_buf";
};

// Takes effect once earlier work on its pipe has completed.
struct ReleaseMutex : MutexCall {
  static constexpr const char* kName = "rls_buf";
};

// The hardware's modes 0, 1, 2 and 4. Message stands for the Matmul library's queues in GM. It is addressed as mode 4
// is, but the AIC counts the messages of both AIVs together, and no counter overflows.
ASCEMU_ENUM(CrossMode, AllOfKind, VectorPair, CubeAndVectors, OneToOne, Message)

// Signals other cores once earlier work on one pipe has completed.
struct CrossSet {
  static constexpr const char* kName = "cross_core_set";
  CrossMode mode = CrossMode::AllOfKind;
  Pipe after = Pipe::MTE3;
  uint32_t id = 0;

  Pipe pipe() const { return after; }
  void check(Rules& rules) const;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("mode", self.mode);
    visit("after", self.after);
    visit("id", self.id);
  }
};

// Holds back a pipe until this core's counter is above zero, then decrements it.
struct CrossWait {
  static constexpr const char* kName = "cross_core_wait";
  Pipe holds = Pipe::S;
  uint32_t id = 0;
  bool one_to_one = false;
  bool message = false;
  // It is part of a SyncAll, whose flags the kernel's author never sees.
  bool barrier = false;

  uint32_t counter() const { return id + (message ? kCrossCoreCounters : one_to_one ? kCrossCoreIds : 0); }
  Pipe pipe() const { return holds; }
  void check(Rules& rules) const;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("holds", self.holds);
    visit("one_to_one", self.one_to_one);
    visit("id", self.id);
    visit("message", self.message);
    visit("barrier", self.barrier);
  }
};

}  // namespace ascemu
