#include "isa/kernel/sync/events.h"

namespace ascemu::shim {

void set_event(CoreKind core, Route route, int32_t id, SyncAuthor author) { set_event_inline(core, route, id, author); }

void wait_event(CoreKind core, Route route, int32_t id, SyncAuthor author) {
  wait_event_inline(core, route, id, author);
}

}  // namespace ascemu::shim
