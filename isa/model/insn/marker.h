#pragma once

#include "isa/model/finding_kind.h"
#include "isa/model/insn/kind.h"
#include "isa/model/registers.h"

// Instructions that take no time and change no memory. They put what the shim knows into the instruction stream, so
// that checks and views see the same in a replay as in a run.

namespace ascemu {

struct Marker {
  static constexpr bool kMarker = true;
  static Pipe pipe() { return Pipe::S; }

  template <class Self, class Visit>
  static void fields(Self& /*self*/, Visit&& /*visit*/) {}
};

ASCEMU_ENUM(BufferOwner, Queue, Buf, Pool, Allocator, Stack)

// An on-chip range becomes a buffer, and replaces the buffers that it overlaps.
struct DefineBuffer : Marker {
  static constexpr const char* kName = "define_buffer";
  Space space = Space::UB;
  uint32_t begin = 0;
  uint32_t end = 0;
  BufferOwner owner = BufferOwner::Buf;
  // For a queue's buffer: where the first buffer of that queue begins, and the two pipes that the queue orders.
  uint32_t queue = 0;
  Pipe producer = Pipe::S;
  Pipe consumer = Pipe::S;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("space", self.space);
    visit("begin", self.begin);
    visit("end", self.end);
    visit("owner", self.owner);
    visit("queue", self.queue);
    visit("producer", self.producer);
    visit("consumer", self.consumer);
  }
};

// Forget: the queue's TPipe or pool was reset, and the buffer is no more.
ASCEMU_ENUM(QueueOp, AllocTensor, EnQue, DeQue, FreeTensor, Forget)

// A queue call on the buffer that starts at `begin`, issued before the flags of that call.
struct QueueCall : Marker {
  static constexpr const char* kName = "queue_call";
  QueueOp op = QueueOp::AllocTensor;
  Space space = Space::UB;
  uint32_t begin = 0;
  DType type = DType::U8;
  // The call cannot go on (no free buffer, an empty queue) and the launch stops. `begin` is then the queue's first
  // buffer.
  bool refused = false;
  // It breaks the rules of a queue (a full queue, a second or a foreign FreeTensor), and goes on as a card does.
  bool misused = false;

  const char* mnemonic() const { return name_of(op); }

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("op", self.op);
    visit("space", self.space);
    visit("begin", self.begin);
    visit("type", self.type);
    visit("refused", self.refused);
    visit("misused", self.misused);
  }
};

// Exhausted: every id was held when another was needed, and the launch stops.
ASCEMU_ENUM(EventIdOp, Reserve, Release, Exhausted)

// AllocEventID and ReleaseEventID. Ids that a queue holds show in its flags and need no marker.
struct EventIdCall : Marker {
  static constexpr const char* kName = "event_id";
  EventIdOp op = EventIdOp::Reserve;
  Pipe from = Pipe::S;
  Pipe to = Pipe::V;
  int32_t id = 0;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("op", self.op);
    visit("from", self.from);
    visit("to", self.to);
    visit("id", self.id);
  }
};

// The next call was written for another value of this register, such as a bit mask while in counter mode.
struct UnexpectedState : Marker {
  static constexpr const char* kName = "unexpected_state";
  Register which = Register::MaskMode;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("which", self.which);
  }
};

// A finding that only the shim can see. The payload is the message, a NUL, and the fix.
struct Diagnostic : Marker {
  static constexpr const char* kName = "diagnostic";
  FindingKind kind = FindingKind::Unsupported;
  Severity severity = Severity::Error;
  // Otherwise an error stops the launch.
  bool goes_on = false;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("kind", self.kind);
    visit("severity", self.severity);
    visit("goes_on", self.goes_on);
  }
};

// KeyMissed, KeyMatched: the outcome of TILING_KEY_IS for the launch's key, which is `value`.
// NeedsOtherCore: a call did nothing because it is for the other kind of core, and the launch has none of those.
// FreedUb: the kernel was compiled to use `value` bytes of the top of UB, which is otherwise reserved.
ASCEMU_ENUM(KernelFact, KeyMissed, KeyMatched, NeedsOtherCore, FreedUb)

// A fact about how the kernel was built, for checks of the launch as a whole.
struct KernelNote : Marker {
  static constexpr const char* kName = "kernel_note";
  KernelFact fact = KernelFact::KeyMissed;
  uint64_t value = 0;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("fact", self.fact);
    visit("value", self.value);
  }
};

// The payload is text for standard output, which appears in the canonical order of cores.
struct Print : Marker {
  static constexpr const char* kName = "print";
};

// The loads just issued belong to a loop that only another core's write to GM can end. The emulator issues this when it
// finds a core spinning.
struct Polling : Marker {
  static constexpr const char* kName = "polling";
};

}  // namespace ascemu
