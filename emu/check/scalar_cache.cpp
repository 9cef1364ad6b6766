#include "emu/check/scalar_cache.h"

#include <utility>

namespace ascemu::check {
namespace {

bool any_within(const std::vector<uint64_t>& indices, uint64_t after, uint64_t by) {
  const auto next = std::upper_bound(indices.begin(), indices.end(), after);
  return next != indices.end() && *next <= by;
}

}  // namespace

void ScalarCache::begin_launch() {
  flushed_whole_ = false;
  last_store_ = 0;
  whole_flushes_.clear();
  line_flushes_.clear();
}

// Not `clear`, which takes as long as the table has ever been.
void ScalarCache::drop_all() {
  if (!pages_.empty()) pages_ = decltype(pages_)();
}

bool ScalarCache::access(GmAccess& access) {
  Line& line = line_of(access.access.begin() / kCacheLineBytes);
  const bool dropped = line.known ? !line.fetched : flushed_whole_;
  if (!line.fetched) {
    if (!last_fetch_ || *last_fetch_ != access.clock) last_fetch_ = std::make_shared<const Clock>(access.clock);
    line = {last_fetch_, true};
  }
  access.fetched = line.fetched;
  if (access.access.writes()) {
    access.dirties_line = !std::exchange(line.dirty, true);
    last_store_ = access.where.index;
  }
  return dropped;
}

void ScalarCache::flush(const CacheFlush& flush, uint64_t index) {
  const int64_t number = flush.at.offset / kCacheLineBytes;
  if (flush.entire) {
    drop_all();
    flushed_whole_ = true;
  } else if (flush.at.space == Space::GM) {
    line_of(number) = {nullptr, true};
  } else {
    return;
  }
  if (last_store_ == 0) return;
  std::vector<uint64_t>& flushes = flush.entire ? whole_flushes_ : line_flushes_[number];
  if (flushes.empty() || flushes.back() < last_store_) flushes.push_back(index);
}

bool ScalarCache::flushed(int64_t offset, uint64_t after, uint64_t by) const {
  const auto line = line_flushes_.find(offset / kCacheLineBytes);
  return any_within(whole_flushes_, after, by) || (line != line_flushes_.end() && any_within(line->second, after, by));
}

}  // namespace ascemu::check
