#include "emu/check/simt/thread_order.h"

#include "emu/execute/simt/phase_log.h"

namespace ascemu::check {

void ThreadOrder::clear() {
  epochs_.assign(1, 0);
  phases_.clear();
  blocks_.clear();
  by_core_.clear();
}

void ThreadOrder::begin_phase(const Step& step, const Core& core, const Viewpoint& view, SimtIndex block_size) {
  if (core.slot() >= by_core_.size()) by_core_.resize(core.slot() + 1);
  view_ = &view;
  running_ = &by_core_[core.slot()];
  if (running_->start != view.block_start) {
    *running_ = {static_cast<uint32_t>(blocks_.size()), view.block_start};
    blocks_.push_back({core.block()});
  }
  epochs_.push_back(phases_.size());
  phases_.push_back({&core, step.id.index, running_->block});
  auto& sizes = blocks_[running_->block].sizes;
  const auto differs = [&](SimtIndex last) {
    return last.x != block_size.x || last.y != block_size.y || last.z != block_size.z;
  };
  if (sizes.empty() || differs(sizes.back().second)) sizes.emplace_back(epoch(), block_size);
}

void ThreadOrder::end_phase(PhaseEnd end) {
  if (end == PhaseEnd::Cut) return;
  Block& block = blocks_[running_->block];
  running_->since = epoch() + 1;
  block.barriers.push_back(running_->since);
  if (end == PhaseEnd::Function) block.fences.push_back({running_->since, kEveryWarp, true});
  running_->acquired.fill(std::ranges::max(running_->acquired));
}

void ThreadOrder::fence(uint32_t thread, bool beyond_block) {
  epochs_.push_back(epochs_.back());
  blocks_[running_->block].fences.push_back({epoch(), static_cast<uint16_t>(thread / kWarpThreads), beyond_block});
}

void ThreadOrder::acquire(uint32_t thread, Stamp write) {
  uint32_t& acquired = running_->acquired[thread / kWarpThreads];
  acquired = std::max(acquired, write.epoch);
}

std::string ThreadOrder::thread_name_of(Stamp stamp) const {
  const auto& sizes = blocks_[phase_of(stamp).block].sizes;
  const auto after = std::ranges::upper_bound(sizes, stamp.epoch, {}, [](const auto& size) { return size.first; });
  return thread_name(stamp.thread, after[-1].second);
}

bool ThreadOrder::is_handed_over(Stamp earlier, bool is_load, uint32_t thread, Apart apart) const {
  const uint32_t acquired = running_->acquired[thread / kWarpThreads];
  if (is_load && acquired >= earlier.epoch) return true;
  // The lanes of a warp keep together, and need no flag.
  const uint32_t latest = apart == Apart::Lanes ? epoch() : acquired;
  if (latest <= earlier.epoch) return false;
  const Block& block = blocks_[phase_of(earlier).block];
  const auto barrier = std::ranges::upper_bound(block.barriers, earlier.epoch);
  for (auto fence = std::ranges::upper_bound(block.fences, earlier.epoch, {}, &Fence::epoch);
       fence != block.fences.end() && fence->epoch <= latest; ++fence) {
    const bool covers =
        fence->warp == earlier.thread / kWarpThreads || (barrier != block.barriers.end() && *barrier <= fence->epoch);
    if (covers && (fence->beyond_block || apart != Apart::Blocks)) return true;
  }
  return false;
}

}  // namespace ascemu::check
