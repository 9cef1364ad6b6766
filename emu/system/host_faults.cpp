#include "emu/system/host_faults.h"

#include <fmt/core.h>

namespace ascemu {

Finding explain_refused(const HostEvent& event, const GlobalMemory& gm) {
  const bool bad_source = event.kind == HostEvent::Kind::Move && gm.holds(event.offset, event.bytes);
  const int64_t offset = bad_source ? event.source : event.offset;
  const std::string action =
      event.kind == HostEvent::Kind::Free
          ? "the host frees an address"
          : fmt::format("the host {} {} bytes", bad_source || event.kind == HostEvent::Kind::Read ? "reads" : "writes",
                        event.bytes);
  Finding finding{.kind = FindingKind::OutOfBounds, .parties = {{event.site}}};
  const GlobalMemory::Allocation* allocation = gm.nearest(offset);
  if (allocation == nullptr) {
    finding.message = action + " outside any allocation in GM";
    finding.fix = "pass a pointer from aclrtMalloc";
    return finding;
  }
  finding.parties.push_back({allocation->site, "allocated here"});
  if (allocation->freed_at) {
    finding.message = action + " in an allocation that has been freed";
    finding.fix = "free it once, after its last use";
    finding.parties.push_back({*allocation->freed_at, "freed here"});
  } else {
    finding.message = fmt::format("{} at offset {} of an allocation of {} bytes", action, offset - allocation->offset,
                                  allocation->bytes);
    finding.fix = "check the pointer and the size against the allocation at @1";
  }
  return finding;
}

Finding explain_dereference(int64_t offset, SiteId site, const GlobalMemory& gm) {
  Finding finding{.kind = FindingKind::OutOfBounds,
                  .message = "the host dereferences a pointer to device memory",
                  .fix = "copy between host and device with aclrtMemcpy",
                  .parties = {{site}}};
  if (const GlobalMemory::Allocation* allocation = gm.nearest(offset)) {
    finding.parties.push_back({allocation->site, "allocated here"});
    if (allocation->freed_at) finding.parties.push_back({*allocation->freed_at, "freed here"});
  }
  return finding;
}

Finding explain_early_access(const PinnedMemory::Guard& guard, SiteId site) {
  return {FindingKind::Race,
          Severity::Error,
          fmt::format("the host {} pinned memory that {} at @1 {}, and nothing has waited for that",
                      guard.writes ? "uses" : "writes", guard.work.name, guard.writes ? "writes" : "reads"),
          "call aclrtSynchronizeStream on the stream of @1 before @0",
          {{site}, {guard.work.site, guard.work.name + " is issued here"}}};
}

}  // namespace ascemu
