#include "emu/system/launch_footprint.h"

#include <algorithm>

#include "emu/machine/bounds.h"
#include "emu/machine/core.h"
#include "emu/machine/machine.h"
#include "isa/model/insn/sync.h"

namespace ascemu {

void LaunchFootprint::launch_begin(const Machine& machine) {
  cores_.assign(machine.cores().size(), {});
  for (auto& allocations : of_threads_) allocations.clear();
}

void LaunchFootprint::add_threads(const Footprint& touched, const Machine& machine) {
  ScatteredBytes* last[std::size(kUses)] = {};
  for (const Access& access : touched) {
    if (access.at.space != Space::GM) continue;
    ScatteredBytes*& bytes = last[index_of(access.use)];
    if (bytes == nullptr || !bytes->holds(access)) {
      const GlobalMemory::Allocation& allocation = *machine.gm().live_at(access.begin());
      const RangeSet::Range whole{allocation.offset, allocation.end()};
      bytes = &of_threads_[index_of(access.use)].try_emplace(whole.begin, whole).first->second;
    }
    bytes->add(access);
  }
}

void LaunchFootprint::after(const Step& step, const Core& core) {
  if (step.body != nullptr) return add_threads(step.touched, core.machine());
  for (const Access& access : step.touched) {
    if (access.at.space == Space::GM && access.happens()) cores_[step.id.core].by_use[index_of(access.use)].add(access);
  }
  if (const auto* set = step.insn.as<CrossSet>(); set != nullptr && set->mode == CrossMode::AllOfKind) {
    cores_[step.id.core].barrier = cores_[step.id.core].barrier.value_or(step.site);
  }
}

std::optional<SiteId> LaunchFootprint::barrier() const {
  const auto first = std::ranges::find_if(cores_, [](const OfCore& core) { return core.barrier.has_value(); });
  return first == cores_.end() ? std::nullopt : first->barrier;
}

std::vector<HostAccess> LaunchFootprint::accesses(const Machine& machine) const {
  const GlobalMemory& gm = machine.gm();
  std::vector<HostAccess> accesses;
  for (const Use use : kUses) {
    std::map<int64_t, RangeSet> by_allocation;
    for (const auto& [offset, bytes] : of_threads_[index_of(use)]) by_allocation[offset] = bytes.bytes();
    const auto add = [&](int64_t begin, const auto& piece) {
      if (const GlobalMemory::Allocation* allocation = gm.live_at(begin)) by_allocation[allocation->offset].add(piece);
    };
    for (const OfCore& core : cores_) {
      const RangeSet& touched = core.by_use[index_of(use)];
      for (const RangeSet::Range& range : touched.ranges()) add(range.begin, range);
      for (const RangeSet::Strided& strided : touched.strided()) {
        // A stride may hop from one allocation to the next.
        const GlobalMemory::Allocation* last = gm.live_at(strided.hull().end - 1);
        if (last == nullptr || last == gm.live_at(strided.first.begin)) {
          add(strided.first.begin, strided);
          continue;
        }
        for (const RangeSet::Range& run : strided.runs()) add(run.begin, run);
      }
    }
    for (auto& [offset, bytes] : by_allocation) {
      bytes.compact();
      accesses.push_back({offset, true, name_allocation(*gm.live_at(offset), machine.launch()), use, std::move(bytes)});
    }
  }
  return accesses;
}

}  // namespace ascemu
