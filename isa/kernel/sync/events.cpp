#include "isa/kernel/sync/events.h"

#include "isa/model/insn/diagnose.h"

namespace ascemu::shim {
namespace {

[[gnu::noinline]] int32_t low_bits_of_id(CoreKind core, Route route, int32_t id) {
  if (route.from != route.to && has_route(core_table(core), route)) {
    report_error(FindingKind::FlagMisuse, "take the id from AllocEventID or FetchEventID, or pick one from 0 to 5",
                 "event id %d of %s_%s is outside 0 to %u; the card keeps only its low bits", id, name_of(route.from),
                 name_of(route.to), kEventIds - 1);
  }
  return id & static_cast<int32_t>(kEventIds - 1);
}

[[gnu::always_inline]] inline int32_t id_on_card(CoreKind core, Route route, int32_t id, SyncAuthor author) {
  return author != SyncAuthor::Kernel || static_cast<uint32_t>(id) < kEventIds ? id : low_bits_of_id(core, route, id);
}

}  // namespace

void set_event(CoreKind core, Route route, int32_t id, SyncAuthor author) {
  set_event_inline(core, route, id_on_card(core, route, id, author), author);
}

void wait_event(CoreKind core, Route route, int32_t id, SyncAuthor author) {
  wait_event_inline(core, route, id_on_card(core, route, id, author), author);
}

}  // namespace ascemu::shim
