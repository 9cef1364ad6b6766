#pragma once

#include "isa/model/insn/issue.h"
#include "isa/model/insn/sync.h"

// Flags and barriers inside one core. The emulator library uses these too, so the kind of core is an argument.

namespace ascemu::shim {

// A flag goes from one pipe to another.
struct Route {
  Pipe from = Pipe::S;
  Pipe to = Pipe::S;

  constexpr Route back() const { return {to, from}; }
  constexpr bool operator==(Route other) const { return from == other.from && to == other.to; }
};

constexpr bool has_route(const CoreTable& core, Route route) {
  return core.pipes.contains(route.from) && core.pipes.contains(route.to);
}

// Flags for the other kind of core are dropped, and one from a pipe to itself is a barrier.
ASCEMU_ENTRY void set_event(CoreKind core, Route route, int32_t id, SyncAuthor author);
ASCEMU_ENTRY void wait_event(CoreKind core, Route route, int32_t id, SyncAuthor author);

inline const CoreTable& core_table(CoreKind core) { return this_block().chip->generation.cores[core]; }

// The same two for the library's busiest calls, where one more frame would lengthen the walk that finds each site.
[[gnu::always_inline]] inline void set_event_inline(CoreKind core, Route route, int32_t id, SyncAuthor author) {
  if (!has_route(core_table(core), route)) return;
  if (route.from == route.to) return issue(Barrier{route.from, author});
  issue(SetFlag{{route.from, route.to, id, author}});
}

[[gnu::always_inline]] inline void wait_event_inline(CoreKind core, Route route, int32_t id, SyncAuthor author) {
  if (route.from == route.to || !has_route(core_table(core), route)) return;
  issue(WaitFlag{{route.from, route.to, id, author}});
}

}  // namespace ascemu::shim
