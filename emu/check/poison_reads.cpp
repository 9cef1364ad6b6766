#include "emu/check/poison_reads.h"

#include <fmt/core.h>

#include "emu/check/race_text.h"

namespace ascemu::check {

void PoisonReads::add(const Mention& read, Space space, Span bytes, const PoisonOrigin& origin) {
  const auto known = std::ranges::find_if(
      reads_, [&](const Read& other) { return other.where.site == read.site && other.origin == origin; });
  if (known == reads_.end()) return reads_.push_back({read, space, bytes, origin});
  ++known->count;
}

void PoisonReads::add_by_thread(const std::string& thread, const Mention& read, Use use, Space space, Span bytes,
                                const PoisonOrigin& origin, const Core& core) {
  const Severity severity = use == Use::Atomic ? Severity::Error : Severity::Warning;
  const auto describe = [&] {
    Finding finding{.severity = severity,
                    .message = fmt::format("{} {} uninitialised {}", thread, verb_of(use),
                                           describe_bytes(space, bytes, core.machine())),
                    .parties = {read.on(core)},
                    .bytes = ByteRange{space, bytes.begin, bytes.end}};
    explain_origin(origin, finding);
    return finding;
  };
  tally_.add(FindingKind::Uninitialized, read.site, origin.site, describe, severity);
}

void PoisonReads::report(const Core& core) {
  for (const Read& read : reads_) {
    const bool may_be_padding = stores_to_ub_ && !stores_to_gm_ && read.where.pipe == Pipe::S &&
                                read.space != Space::GM && read.origin.may_be_padding();
    const Severity severity = may_be_padding ? Severity::Warning : Severity::Error;
    const auto describe = [&] {
      Finding finding{
          .severity = severity,
          .message = (read.where.pipe == Pipe::S ? "S reads uninitialised " : "a scalar load reads uninitialised ") +
                     describe_bytes(read.space, read.bytes, core.machine()),
          .parties = {read.where.on(core)},
          .bytes = ByteRange{read.space, read.bytes.begin, read.bytes.end}};
      explain_origin(read.origin, finding);
      if (polls_.is_poll(read.space == Space::GM ? read.where.site : read.origin.site)) {
        finding.fix =
            "clear these words of GM before the launch, as with aclrtMemset: a software barrier or a polled flag must "
            "start as zeros, and memory from aclrtMalloc need not";
      }
      return finding;
    };
    for (uint64_t i = 0; i < read.count; ++i) {
      tally_.add(FindingKind::Uninitialized, read.where.site, read.origin.site, describe, severity);
    }
  }
  reads_.clear();
}

}  // namespace ascemu::check
