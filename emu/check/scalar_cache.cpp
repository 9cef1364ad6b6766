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

ScalarCache::Line& ScalarCache::line_of(int64_t number) {
  // A prime, so that buffers that start at round addresses do not displace each other.
  constexpr size_t kTrackedLines = 1021;
  lines_.resize(kTrackedLines);
  Line& line = lines_[static_cast<uint64_t>(number) % kTrackedLines];
  if (line.number == number) return line;
  if (line.generation == generation_) displaced_[line.number] = line;
  auto earlier = displaced_.extract(number);
  return line = earlier ? std::move(earlier.mapped()) : Line{};
}

void ScalarCache::drop_all() {
  ++generation_;
  if (!displaced_.empty()) displaced_ = decltype(displaced_)();
}

bool ScalarCache::access(GmAccess& access) {
  const int64_t number = access.access.begin() / kCacheLineBytes;
  Line& line = line_of(number);
  const bool known = line.number == number && line.generation == generation_;
  const bool dropped = known ? !line.fetched : flushed_whole_;
  if (!known || !line.fetched) line = {number, generation_, std::make_shared<const Clock>(access.clock)};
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
    line_of(number) = {number, generation_};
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
