#include "isa/shim/frame/events.h"

namespace ascemu::shim {

void set_event(CoreKind core, Route route, int32_t id, SyncAuthor author) {
  if (!has_route(core_table(core), route)) return;
  if (route.from == route.to) return issue(Barrier{route.from, author});
  issue(SetFlag{{route.from, route.to, id, author}});
}

void wait_event(CoreKind core, Route route, int32_t id, SyncAuthor author) {
  if (route.from == route.to || !has_route(core_table(core), route)) return;
  issue(WaitFlag{{route.from, route.to, id, author}});
}

}  // namespace ascemu::shim
