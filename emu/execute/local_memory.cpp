#include "emu/execute/local_memory.h"

#include <sys/mman.h>

#include <algorithm>

#include "emu/base/mapping.h"

namespace ascemu {
namespace {

size_t lines_with_slack(int64_t bytes) { return ceil_div(bytes + kRepeatBytes, kCacheLineBytes); }

void poison(std::byte* begin, std::byte* end) {
  // One call costs less than a fault for each page.
  advise_pages({begin, end}, MADV_POPULATE_WRITE);
  std::fill(begin, end, kPoisonByte);
}

// Without touching its pages. A snapshot holds these bytes too, so they must not be whatever the heap had.
void clear(std::byte* begin, std::byte* end) {
  const std::span<std::byte> pages = advise_pages({begin, end}, MADV_DONTNEED);
  std::fill(begin, pages.data(), std::byte{0});
  std::fill(pages.data() + pages.size(), end, std::byte{0});
}

}  // namespace

LocalMemory::LocalMemory(const Generation& generation, CoreKind kind, std::byte* gm) {
  generation_ = &generation;
  size_t lines = 0;
  for (const Space space : kAll<Space>) {
    sizes_[space] = generation.cores[kind].spaces.contains(space) ? generation.bytes[space] : 0;
    lines += lines_with_slack(sizes_[space]);
  }
  storage_.resize(lines);
  bases_[Space::GM] = gm;
  point_at_storage();
  std::byte* work = bases_[Space::WORK];
  poison(storage_.front().bytes, work);
  std::byte* work_end = work + lines_with_slack(sizes_[Space::WORK]) * kCacheLineBytes;
  clear(work, work_end);
  poison(work_end, std::end(storage_.back().bytes));
  std::fill_n(bases_[Space::SPR], sizes_[Space::SPR], std::byte{0});
}

LocalMemory::LocalMemory(const LocalMemory& other)
    : ExecContext(other), sizes_(other.sizes_), storage_(other.storage_), work_opened_(other.work_opened_) {
  point_at_storage();
}

LocalMemory& LocalMemory::operator=(const LocalMemory& other) {
  if (this == &other) return *this;
  ExecContext::operator=(other);
  sizes_ = other.sizes_;
  work_opened_ = other.work_opened_;
  if (!other.storage_.empty()) storage_ = other.storage_;
  point_at_storage();
  return *this;
}

void LocalMemory::open_more_work(int64_t end) {
  constexpr int64_t kAtOnce = 16_KiB;
  const int64_t all = lines_with_slack(sizes_[Space::WORK]) * kCacheLineBytes;
  const int64_t opened = std::clamp(round_up(std::min(end, all) + kRepeatBytes, kAtOnce), work_opened_, all);
  poison(bases_[Space::WORK] + std::exchange(work_opened_, opened), bases_[Space::WORK] + opened);
}

void LocalMemory::point_at_storage() {
  if (storage_.empty()) return;
  Line* next = storage_.data();
  for (const Space space : kAll<Space>) {
    if (space != Space::GM && !is_peer(space)) bases_[space] = next->bytes;
    next += lines_with_slack(sizes_[space]);
  }
}

}  // namespace ascemu
