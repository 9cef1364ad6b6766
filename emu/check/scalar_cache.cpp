#include "emu/check/scalar_cache.h"

#include <utility>

#include "emu/base/hash.h"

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
  recent_ = {};
  fetches_.clear();
  unused_fetches_.clear();
  last_fetch_ = 0;
}

ScalarCache::Line& ScalarCache::line_of(int64_t number) {
  const int64_t page = number / kPageLines;
  // Allocations begin a power of two apart.
  RecentPage& recent = recent_[mix(0, page) % recent_.size()];
  if (recent.page == nullptr || recent.number != page) recent = {page, &pages_[page]};
  return (*recent.page)[number & (kPageLines - 1)];
}

uint32_t ScalarCache::fetch_at(const Clock& clock) {
  if (last_fetch_ == 0 || fetches_[last_fetch_ - 1].clock != clock) {
    if (unused_fetches_.empty()) {
      fetches_.emplace_back();
      unused_fetches_.push_back(fetches_.size());
    }
    last_fetch_ = unused_fetches_.back();
    unused_fetches_.pop_back();
    fetches_[last_fetch_ - 1].clock = clock;
  }
  ++fetches_[last_fetch_ - 1].lines;
  return last_fetch_;
}

void ScalarCache::drop(Line& line) {
  if (line.fetch != 0 && --fetches_[line.fetch - 1].lines == 0) {
    unused_fetches_.push_back(line.fetch);
    if (last_fetch_ == line.fetch) last_fetch_ = 0;
  }
  line = {0, 1, 0};
}

bool ScalarCache::access(GmAccess& access) {
  Line& line = line_of(access.access.begin() / kCacheLineBytes);
  const bool dropped = line.known != 0 ? line.fetch == 0 : flushed_whole_;
  if (line.fetch == 0) line = {fetch_at(access.clock), 1, 0};
  access.fetched = &fetches_[line.fetch - 1].clock;
  if (access.access.writes()) {
    access.dirties_line = line.dirty == 0;
    line.dirty = 1;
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
    drop(line_of(number));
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
