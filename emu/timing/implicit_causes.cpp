#include "emu/timing/implicit_causes.h"

#include <algorithm>

#include "isa/model/insn/cube/fixpipe.h"
#include "isa/model/insn/cube/mmad.h"

namespace ascemu {

void UnitFlagCauses::note(const Step& step, WorkRecord& work, std::vector<StepId>& causes) {
  const auto* mmad = step.insn.as<MatMul>();
  const auto* fixpipe = step.insn.as<FixpipeCopy>();
  const UnitFlag flag = mmad != nullptr ? mmad->unit_flag : fixpipe != nullptr ? fixpipe->unit_flag : UnitFlag::Off;
  if (flag == UnitFlag::Off) return;
  blocks_.clear();
  mmad != nullptr ? mmad->unit_blocks(blocks_) : fixpipe->unit_blocks(blocks_);
  std::vector<uint64_t>& own = mmad != nullptr ? filled_by_ : emptied_by_;
  std::vector<uint64_t>& other = mmad != nullptr ? emptied_by_ : filled_by_;

  uint64_t latest = 0;
  for (const Access& access : blocks_) {
    const size_t reach = std::max<size_t>(own.size(), ceil_div(access.end(), kUnitBlockBytes));
    own.resize(reach);
    other.resize(reach);
    access.for_each_run([&](int64_t begin, int64_t end) {
      for (int64_t block = begin / kUnitBlockBytes; block * kUnitBlockBytes < end; ++block) {
        latest = std::max(latest, other[block]);
        if (flag == UnitFlag::Flip) own[block] = step.id.index;
      }
    });
  }
  work.awaited = flag == UnitFlag::Flip;
  work.trails = true;
  if (latest != 0) causes.push_back({step.id.core, latest});
}

GmFlagCauses::Written& GmFlagCauses::entry_of(int64_t block) {
  constexpr size_t kEntries = 4093;
  if (written_.empty()) written_.resize(kEntries);
  return written_[block % kEntries];
}

void GmFlagCauses::note(const Step& step, WorkRecord& work, std::vector<StepId>& causes) {
  // Room for a block from every core, which a barrier in software reads at once.
  constexpr int64_t kLargestPoll = 4096;
  for (const Access& access : step.touched) {
    if (access.at.space != Space::GM || access.rank != 0 || access.bytes > kLargestPoll) continue;
    const bool writes = takes_turn(access);
    if (!writes && (access.use != Use::Read || written_.empty())) continue;
    work.awaited = work.awaited || writes;
    for (int64_t block = access.begin() / kBlockBytes; block * kBlockBytes < access.end(); ++block) {
      Written& last = entry_of(block);
      if (writes) {
        last = {access.begin(), access.end(), step.id};
      } else if (last.by.core != step.id.core && last.begin < access.end() && access.begin() < last.end &&
                 (causes.empty() || causes.back() != last.by)) {
        causes.push_back(last.by);
      }
    }
  }
}

}  // namespace ascemu
