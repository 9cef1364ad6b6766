#include "emu/check/grid_cache.h"

#include "emu/check/overlap.h"

namespace ascemu::check {

void GridCache::access(GmAccess& read) {
  constexpr int64_t kCacheBytes = 32_KiB;
  // Bounds the search.
  constexpr size_t kMostReads = 32;
  for (; !drops_.empty() && drops_.front() < read.where.index; drops_.pop_front()) {
    reads_.clear();
    bytes_ = 0;
  }
  const Access& now = read.access;
  const auto earlier = std::ranges::find_if(reads_, [&now](const Read& it) {
    if (it.access.begin() > now.begin() || it.access.end() < now.end()) return false;
    return it.access.rank == 0 || (it.access.begin() == now.begin() && same_pattern(it.access, now));
  });
  if (earlier != reads_.end()) {
    read.fetched = &earlier->clock;
    return;
  }
  reads_.push_back({now, read.clock});
  bytes_ += now.total_bytes();
  // Of a longer read, some part stays.
  while (reads_.size() > kMostReads || bytes_ - reads_.front().access.total_bytes() >= kCacheBytes) {
    bytes_ -= reads_.front().access.total_bytes();
    reads_.pop_front();
  }
}

}  // namespace ascemu::check
