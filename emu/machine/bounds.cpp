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

Overrun global_overrun(const Access& access, const Machine& machine) {
  const GlobalMemory::Allocation* allocation = machine.gm().nearest(access.begin());
  if (allocation == nullptr) {
    return overrun_of(access, fmt::format("{} at an address that is not in GM", describe_extent(access)),
                      "pass memory from aclrtMalloc, not a host or null pointer, and check that SetGlobalBuffer was "
                      "called and that the offset has not overflowed");
  }
  const std::string name = literal(name_allocation(*allocation, machine.launch()));
  const int64_t start = access.begin() - allocation->offset;
  const std::string head = fmt::format("{} at offset {} of {}", describe_extent(access), start, name);
  Overrun overrun;
  if (allocation->freed_at) {
    overrun = overrun_of(access, head + ", which has been freed", "free it only after its last use");
  } else if (start < 0) {
    overrun = overrun_of(access, head + ", before its start", "check the offset for a negative or overflowed term");
  } else {
    overrun = overrun_of(
        access,
        fmt::format("{}, {} bytes past its {} bytes", head, access.end() - allocation->end(), allocation->bytes),
        "copy the tail with DataCopyPad and its exact length, or allocate more");
    const bool in_padding = access.end() <= allocation->padded_end();
    // A load that only rounds up to a tile seldom changes the result, which the user then wants to see.
    overrun.fatal = access.writes() ? !in_padding : access.end() > allocation->end() + GlobalMemory::kReadableExcess;
    if (in_padding && !access.writes()) {
      overrun.finding.severity = Severity::Warning;
      overrun.finding.message += "; only the allocator's padding keeps this from faulting";
    }
  }
  overrun.finding.parties.push_back({allocation->site, "allocated here"});
  if (allocation->freed_at) overrun.finding.parties.push_back({*allocation->freed_at, "freed here"});
  return overrun;
}

bool every_run_is_allocated(const Access& access, const GlobalMemory& gm) {
  // Bounds the walk over an absurd access.
  constexpr double kMostRuns = 1 << 24;
  const double runs = 1.0 * access.dims[0].count * access.dims[1].count * access.dims[2].count;
  if (runs > kMostRuns || gm.live_at(access.begin()) == nullptr || !gm.holds(access.end() - 1, 1)) return false;
  bool allocated = true;
  access.for_each_run([&](int64_t begin, int64_t end) { allocated = allocated && gm.holds(begin, end - begin); });
  return allocated;
}

}  // namespace

std::optional<Overrun> find_overrun(const Access& access, const Machine& machine) {
  if (access.at.space != Space::GM) return local_overrun(access, machine.chip().generation.bytes[access.at.space]);
  if (every_run_is_allocated(access, machine.gm())) return std::nullopt;
  return global_overrun(access, machine);
}

std::string name_allocation(const GlobalMemory::Allocation& allocation, const LaunchInfo& launch) {
  for (const LaunchInfo::Argument& argument : launch.arguments) {
    const int64_t into = argument.gm_offset - allocation.offset;
    if (into == 0) return fmt::format("argument '{}'", argument.name);
    if (into > 0 && into < allocation.bytes) return fmt::format("the allocation of argument '{}'", argument.name);
  }
  return "the allocation";
}

}  // namespace ascemu
