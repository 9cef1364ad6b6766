#include "emu/issue/spin_watch.h"

#include <xxhash.h>

namespace ascemu {

bool SpinWatch::ub_is_still(uint64_t& last_hash) const {
  const uint64_t hash = XXH3_64bits(core_->memory().at(raw_ref(Space::UB, 0)), core_->memory().size(Space::UB));
  return std::exchange(last_hash, hash) == hash;
}

void SpinWatch::end_slice() {
  constexpr uint64_t kConvincingIterations = 16;
  constexpr double kUnlikePoll = 1.0 / 16;
  const bool came_round = std::exchange(loop_.iterations_at_slice, loop_.iterations) != loop_.iterations;
  const bool looked_afresh = std::exchange(looked_afresh_, false);
  if (!came_round || loop_.same_in_a_row < kConvincingIterations) return;
  const bool still = ub_is_still(ub_at_slice_);
  loop_.idle_slices = still || looked_afresh ? loop_.idle_slices + (still && looked_afresh ? 1 : kUnlikePoll) : 0;
}

}  // namespace ascemu
