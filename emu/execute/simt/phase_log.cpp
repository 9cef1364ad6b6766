#include "emu/execute/simt/phase_log.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace ascemu {
namespace {

template <class Element>
bool take_from(std::span<const std::byte>& payload, size_t count, std::span<const Element>& part) {
  if (count > payload.size() / sizeof(Element)) return false;
  part = {reinterpret_cast<const Element*>(payload.data()), count};
  payload = payload.subspan(part.size_bytes());
  return true;
}

bool is_well_formed(const SimtSite& site) {
  return index_of(site.use) < kEnumSize<SimtUse> && index_of(site.op) < kEnumSize<SimtAtomic> &&
         index_of(site.type) < kEnumSize<DType> && site.bytes <= kLargestSimtAccess &&
         (site.bytes == 0) == (site.use >= SimtUse::BlockFence) && std::has_single_bit(site.alignment) &&
         site.buffer_begin <= site.buffer_end && site.buffer_end <= (site.in_gm != 0 ? 0 : kLocalPointerLimit);
}

bool is_offset(int64_t offset) { return static_cast<uint64_t>(offset) >> kSimtOffsetBits == 0; }

bool has_well_formed_groups(const PhaseLog& log) {
  uint64_t accesses = 0;
  uint64_t value_bytes = 0;
  std::span<const SimtRow> rest = log.rows;
  for (const SimtGroup& group : log.groups) {
    if (group.rows > rest.size() || group.threads == 0 || group.first_thread + group.threads > log.phase.threads())
      return false;
    for (const SimtRow& row : rest.first(group.rows)) {
      if (row.site >= log.sites.size() || !is_offset(row.first)) return false;
      if (row.listed != 0 && row.first + group.threads > std::ssize(log.list)) return false;
      if (log.sites[row.site].writes() && log.sites[row.site].stray == 0)
        value_bytes += uint64_t{log.sites[row.site].bytes} * group.threads;
    }
    accesses += uint64_t{group.rows} * group.threads;
    rest = rest.subspan(group.rows);
  }
  return accesses == log.changed.size() && (log.values.empty() || log.values.size() == value_bytes);
}

}  // namespace

std::string thread_name(uint32_t thread, SimtIndex block_size) {
  if (block_size.y == 1 && block_size.z == 1) return fmt::format("thread {}", thread);
  return fmt::format("thread ({}, {}, {})", thread % block_size.x, thread / block_size.x % block_size.y,
                     thread / block_size.x / block_size.y);
}

std::optional<PhaseLog> PhaseLog::of(const Insn& insn) {
  PhaseLog log{*insn.as<SimtPhase>()};
  const SimtPhase& phase = log.phase;
  const auto [x, y, z] = phase.block_size;
  log.values = insn.payload;
  const bool fits = std::min({x, y, z}) > 0 && 1.0 * x * y * z <= kMostSimtThreads &&
                    phase.accesses <= kMostPhaseAccesses && take_from(log.values, phase.sites, log.sites) &&
                    take_from(log.values, phase.groups, log.groups) && take_from(log.values, phase.rows, log.rows) &&
                    take_from(log.values, phase.listed, log.list) &&
                    take_from(log.values, phase.accesses, log.changed) &&
                    std::ranges::all_of(log.sites, [](const SimtSite& site) { return is_well_formed(site); }) &&
                    std::ranges::all_of(log.list, is_offset) && has_well_formed_groups(log);
  return fits ? std::optional(log) : std::nullopt;
}

}  // namespace ascemu
