#include "emu/check/simt/thread_history.h"

namespace ascemu::check {

// No more than the shadow would take.
bool ThreadHistory::has_room() const {
  constexpr int64_t kAlwaysKept = 1024_KiB;
  const auto kept = static_cast<int64_t>(moments_.size() * sizeof(Moment) + loads_.size() * sizeof(Loads) +
                                         listed_.size() * sizeof(int64_t));
  return has_only_loads_ && kept < kAlwaysKept + 4 * (bytes_.end - bytes_.begin);
}

void ThreadHistory::put_aside(const PhaseLog& log, const SimtRow& row, uint32_t threads, Stamp first) {
  if (moments_.empty() || moments_.back().epoch != first.epoch) {
    const ThreadOrder::Standpoint now = order_.standpoint();
    moments_.push_back({first.epoch, now.block, now.since, now.view.core, now.view.block_start, now.view.clock});
  }
  loads_.push_back(
      {first, row.first, row.stride, static_cast<uint16_t>(threads), log.sites[row.site].bytes, row.listed != 0});
  if (row.listed == 0) return;
  const std::span<const int64_t> offsets = log.list.subspan(row.first, threads);
  listed_.insert(listed_.end(), offsets.begin(), offsets.end());
}

void ThreadHistory::enter(const Loads& loads, const ThreadOrder::Standpoint& from) {
  const Span dense{loads.offset, loads.offset + int64_t{loads.bytes} * loads.threads};
  if (!loads.listed && loads.stride == loads.bytes &&
      shadow_.add_to_untouched({dense, loads.bytes, Plane::Load, loads.first})) {
    return;
  }
  // Of threads that load the same bytes, the first or the last is as far from any other thread as one can be.
  const uint32_t step = !loads.listed && loads.stride == 0 ? std::max(loads.threads - 1, 1) : 1;
  for (uint32_t index = 0; index < loads.threads; index += step) {
    const int64_t offset = loads.listed ? listed_.front() : loads.offset + int64_t{loads.stride} * index;
    if (loads.listed) listed_.pop_front();
    Stamp stamp = loads.first;
    stamp.thread += index;
    const auto apart = [&](Stamp earlier) { return order_.apart(earlier, stamp.thread, Space::GM, from); };
    shadow_.for_each_cell({offset, offset + loads.bytes},
                          [&](ThreadShadow::Cell cell) { keep_in_cell(cell, Plane::Load, stamp, apart); });
  }
}

ThreadShadow& ThreadHistory::shadow() {
  if (!has_only_loads_) return shadow_;
  const std::lock_guard lock(mutex_);
  for (; !moments_.empty(); moments_.pop_front()) {
    const Moment& moment = moments_.front();
    const Viewpoint view{moment.core, moment.block_start, moment.clock};
    for (; !loads_.empty() && loads_.front().first.epoch == moment.epoch; loads_.pop_front())
      enter(loads_.front(), {moment.block, moment.since, view});
  }
  has_only_loads_ = false;
  return shadow_;
}

}  // namespace ascemu::check
