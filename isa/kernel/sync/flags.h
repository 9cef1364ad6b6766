#pragma once

#include "isa/kernel/lower.h"
#include "isa/kernel/sync/events.h"

// Flags and barriers inside one core, as kernels spell them.

enum pipe_t : uint8_t {
  PIPE_S = 0,
  PIPE_V = 1,
  PIPE_M = 2,
  PIPE_MTE1 = 3,
  PIPE_MTE2 = 4,
  PIPE_MTE3 = 5,
  PIPE_ALL = 6,
  PIPE_FIX = 10,
};

enum event_t : int32_t { EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7 };

namespace ascemu::shim {

// HardEvent's values are made of their two pipes.
constexpr uint8_t event_code(Pipe from, Pipe to) { return index_of(from) * kEnumSize<Pipe> + index_of(to); }

}  // namespace ascemu::shim

namespace AscendC {

using TEventID = int8_t;
inline constexpr TEventID INVALID_TEVENTID = -1;

#define ASCEMU_EVENT(from, to) from##_##to = ascemu::shim::event_code(ascemu::Pipe::from, ascemu::Pipe::to)
#define ASCEMU_EVENTS(a, b) ASCEMU_EVENT(a, b), ASCEMU_EVENT(b, a)
enum class HardEvent : uint8_t {
  ASCEMU_EVENTS(S, V),
  ASCEMU_EVENTS(S, MTE2),
  ASCEMU_EVENTS(S, MTE3),
  ASCEMU_EVENTS(V, M),
  ASCEMU_EVENTS(V, MTE1),
  ASCEMU_EVENTS(V, MTE2),
  ASCEMU_EVENTS(V, MTE3),
  ASCEMU_EVENTS(M, MTE1),
  ASCEMU_EVENTS(M, MTE2),
  ASCEMU_EVENTS(M, FIX),
  ASCEMU_EVENTS(MTE1, MTE2),
  ASCEMU_EVENTS(MTE1, MTE3),
  ASCEMU_EVENTS(MTE1, FIX),
  ASCEMU_EVENTS(MTE2, MTE3),
  ASCEMU_EVENTS(MTE2, FIX),
  ASCEMU_EVENT(M, S),
  ASCEMU_EVENT(FIX, S),
  ASCEMU_EVENT(FIX, MTE3),
  ASCEMU_EVENT(V, V),
  ASCEMU_EVENT(FIX, FIX),
  MAX,
};
#undef ASCEMU_EVENTS
#undef ASCEMU_EVENT

}  // namespace AscendC

namespace ascemu::shim {

constexpr Route route_of(AscendC::HardEvent event) {
  return {static_cast<Pipe>(index_of(event) / kEnumSize<Pipe>), static_cast<Pipe>(index_of(event) % kEnumSize<Pipe>)};
}

inline Pipe single_pipe(pipe_t pipe) {
  switch (pipe) {
    case PIPE_S: return Pipe::S;
    case PIPE_V: return Pipe::V;
    case PIPE_M: return Pipe::M;
    case PIPE_MTE1: return Pipe::MTE1;
    case PIPE_MTE2: return Pipe::MTE2;
    case PIPE_MTE3: return Pipe::MTE3;
    case PIPE_FIX: return Pipe::FIX;
    default: fail(FindingKind::FlagMisuse, "name one pipe, such as PIPE_MTE3", "a flag cannot follow PIPE_ALL");
  }
}

constexpr bool has_pipe(Pipe pipe) { return kTarget.cores[kCoreKind].pipes.contains(pipe); }

inline void drain_all_pipes() { issue(BarrierAll{SyncAuthor::Library}); }

}  // namespace ascemu::shim

inline void set_flag(pipe_t from, pipe_t to, int32_t id) {
  using namespace ascemu::shim;
  set_event(kCoreKind, {single_pipe(from), single_pipe(to)}, id, ascemu::SyncAuthor::Kernel);
}

inline void wait_flag(pipe_t from, pipe_t to, int32_t id) {
  using namespace ascemu::shim;
  wait_event(kCoreKind, {single_pipe(from), single_pipe(to)}, id, ascemu::SyncAuthor::Kernel);
}

inline void pipe_barrier(pipe_t pipe) {
  if (pipe == PIPE_ALL) return ascemu::issue(ascemu::BarrierAll{});
  const ascemu::Pipe on = ascemu::shim::single_pipe(pipe);
  if (on != ascemu::Pipe::S && ascemu::shim::has_pipe(on)) ascemu::issue(ascemu::Barrier{on});
}

namespace AscendC {

template <HardEvent event>
inline void SetFlag(int32_t id) {
  constexpr ascemu::shim::Route kRoute = ascemu::shim::route_of(event);
  ascemu::shim::set_event(ascemu::shim::kCoreKind, kRoute, id, ascemu::SyncAuthor::Kernel);
}

template <HardEvent event>
inline void WaitFlag(int32_t id) {
  constexpr ascemu::shim::Route kRoute = ascemu::shim::route_of(event);
  ascemu::shim::wait_event(ascemu::shim::kCoreKind, kRoute, id, ascemu::SyncAuthor::Kernel);
}

template <pipe_t pipe>
inline void PipeBarrier() {
  pipe_barrier(pipe);
}

template <pipe_t from, pipe_t to>
class TQueSync {
 public:
  void SetFlag(TEventID id) { set_flag(from, to, id); }
  void WaitFlag(TEventID id) { wait_flag(from, to, id); }
};

// These let a kernel overlap its neighbours in a fused SuperKernel. Outside one they have no effect on the card either.
template <pipe_t = PIPE_MTE3, pipe_t = PIPE_FIX, bool = false>
inline void SetNextTaskStart() {}
template <bool = false>
inline void WaitPreTaskEnd() {}

}  // namespace AscendC
