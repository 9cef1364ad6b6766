#include "emu/machine/bounds.h"

#include <fmt/core.h>

namespace ascemu {
namespace {

// "dst writes 300 rows of 512 bytes, 1024 apart,".
std::string describe_extent(const Access& access) {
  std::string text = fmt::format("{} {} ", access.operand, access.writes() ? "writes" : "reads");
  if (access.rank == 0) return text + fmt::format("{} bytes", access.bytes);
  const Dim& outer = access.dims[access.rank - 1];
  return text + fmt::format("{} rows, {} bytes apart,", outer.count, outer.stride);
}

Overrun overrun_of(const Access& access, std::string message, std::string fix) {
  return {{.kind = FindingKind::OutOfBounds,
           .message = std::move(message),
           .fix = std::move(fix),
           .bytes = ByteRange{access.at.space, access.begin(), (access.at + access.span).offset}}};
}

Overrun local_overrun(const Access& access, int64_t size) {
  const char* space = name_of(access.at.space);
  const std::string where = access.begin() < 0 || access.begin() >= size
                                ? fmt::format("outside the {} bytes of {}", size, space)
                                : fmt::format("and ends {} bytes past the end of {}", access.end() - size, space);
  return overrun_of(access,
                    fmt::format("{} from {} offset {}, {}", describe_extent(access), space, access.begin(), where),
                    fmt::format("reduce the count or the stride of {}, or start it lower; {} has {} bytes",
                                access.operand, space, size));
}

using Allocation = GlobalMemory::Allocation;

// The allocation that the access lands in, if it is not `own`. One run of it is enough.
const Allocation* victim_of(const Access& access, const Allocation& own, const GlobalMemory& gm) {
  for (const int64_t offset : {access.begin(), access.end() - 1}) {
    const Allocation* other = gm.live_at(offset);
    if (other != nullptr && other != &own && offset < other->end()) return other;
  }
  return nullptr;
}

// Whether every run lies in an allocation or in its slack.
bool can_be_carried_out(const Access& access, const GlobalMemory& gm) {
  const auto is_mapped = [&gm](int64_t begin, int64_t bytes) {
    const Allocation* allocation = gm.live_at(begin);
    return allocation != nullptr && bytes <= allocation->slack_end() - begin;
  };
  if (is_mapped(access.begin(), access.span)) return true;
  // Bounds the walk over an absurd access.
  constexpr double kMostRuns = 1 << 24;
  const double runs = 1.0 * access.dims[0].count * access.dims[1].count * access.dims[2].count;
  if (runs > kMostRuns || gm.live_at(access.begin()) == nullptr || gm.live_at(access.end() - 1) == nullptr)
    return false;
  bool mapped = true;
  access.for_each_run([&](int64_t begin, int64_t end) { mapped = mapped && is_mapped(begin, end - begin); });
  return mapped;
}

// Kernels do fetch a row from each of two tensors at once, with the distance between them for a stride.
bool is_hop(const Access& access, const GlobalMemory& gm) {
  if (access.writes() || access.rank == 0 || access.dims[access.rank - 1].count != 2) return false;
  const int64_t stride = access.dims[access.rank - 1].stride;
  return gm.holds(access.begin(), access.span - stride) && gm.holds(access.begin() + stride, access.span - stride);
}

// The allocator's padding belongs to nobody. A store may use it only to round up a run that begins before it.
bool stays_in_padding(const Access& access, const Allocation& own, const Generation& generation) {
  const int64_t extra = own.tight ? 0 : generation.malloc_extra_bytes;
  if (access.end() > round_up(own.end(), kBlockBytes) + extra) return false;
  return !access.writes() || (access.end() - access.bytes < own.end() && access.end() - own.end() < kBlockBytes);
}

Overrun global_overrun(const Access& access, const Machine& machine, CoreKind core) {
  const GlobalMemory& gm = machine.gm();
  const Allocation* own = gm.live_at(origin_granule_start(access.at));
  if (own == nullptr) own = gm.nearest(access.begin());
  if (own == nullptr) {
    return overrun_of(access, fmt::format("{} at an address that is not in GM", describe_extent(access)),
                      "pass memory from aclrtMalloc, not a host or null pointer, and check that SetGlobalBuffer was "
                      "called and that the offset has not overflowed");
  }
  const std::string name = literal(name_allocation(*own, machine.launch()));
  const int64_t start = access.begin() - own->offset;
  const std::string head = fmt::format("{} at offset {} of {}", describe_extent(access), start, name);
  Overrun overrun;
  if (own->freed_at) {
    overrun = overrun_of(access, head + ", which has been freed", "free it only after its last use");
  } else if (start < 0) {
    overrun = overrun_of(access, head + ", before its start", "check the offset for a negative or overflowed term");
  } else {
    overrun =
        overrun_of(access, fmt::format("{}, {} bytes past its {} bytes", head, access.end() - own->end(), own->bytes),
                   overrun_advice(access, own->end(), core));
    if (stays_in_padding(access, *own, machine.chip().generation)) {
      overrun.finding.severity = Severity::Warning;
      overrun.finding.message += "; only the allocator's padding makes this harmless";
    }
  }
  overrun.fatal = !can_be_carried_out(access, gm);
  overrun.finding.parties.push_back({own->site, "allocated here"});
  if (own->freed_at) overrun.finding.parties.push_back({*own->freed_at, "freed here"});
  if (const Allocation* victim = victim_of(access, *own, gm)) {
    overrun.finding.message +=
        fmt::format(", and lands in {}", literal(name_allocation(*victim, machine.launch(), "another allocation")));
    overrun.finding.parties.push_back({victim->site, "what it lands in is allocated here"});
    if (start >= 0 && start < own->bytes && is_hop(access, gm)) {
      overrun.finding.severity = Severity::Warning;
      overrun.finding.fix = "check the stride, unless it is meant to be the distance between the two";
    }
  }
  return overrun;
}

}  // namespace

Overrun explain_overrun(const Access& access, const Machine& machine, CoreKind core) {
  if (access.at.space == Space::GM) return global_overrun(access, machine, core);
  return local_overrun(access, machine.chip().generation.bytes[access.at.space]);
}

std::string overrun_advice(const Access& access, int64_t end, CoreKind core) {
  const int64_t excess = access.end() - end;
  if (access.begin() >= end) return "check the offset, which is past the end already";
  if (core == CoreKind::AIV && access.bytes % kBlockBytes == 0 && excess < kBlockBytes) {
    return fmt::format("the length is rounded up to whole blocks: copy the exact {} bytes, with DataCopyPad",
                       access.bytes - excess);
  }
  if (access.rank == 0) {
    const int64_t left = end - access.begin();
    return access.bytes <= int64_t{sizeof(uint64_t)} ? ""
                                                     : fmt::format("only {} bytes are left: shorten this copy", left);
  }
  return excess < access.bytes
             ? fmt::format("only {} bytes of the last row fit: check the length of a row and the offset",
                           access.bytes - excess)
             : "check the number of rows and their stride";
}

std::string name_allocation(const GlobalMemory::Allocation& allocation, const LaunchInfo& launch,
                            const char* nameless) {
  for (const LaunchInfo::Argument& argument : launch.arguments) {
    const int64_t into = argument.gm_offset - allocation.offset;
    if (into == 0) return fmt::format("argument '{}'", argument.name);
    if (into > 0 && into < allocation.bytes) return fmt::format("the allocation of argument '{}'", argument.name);
  }
  return nameless;
}

}  // namespace ascemu
