#include "emu/execute/local_memory.h"

#include <algorithm>

namespace ascemu {
namespace {

size_t lines_with_slack(int64_t bytes) { return ceil_div(bytes + kRepeatBytes, kCacheLineBytes); }

}  // namespace

LocalMemory::LocalMemory(const Generation& generation, CoreKind kind, std::byte* gm) {
  generation_ = &generation;
  size_t lines = 0;
  for (const Space space : kAll<Space>) {
    sizes_[space] = generation.cores[kind].spaces.contains(space) ? generation.bytes[space] : 0;
    lines += lines_with_slack(sizes_[space]);
  }
  Line poison;
  std::fill_n(poison.bytes, kCacheLineBytes, kPoisonByte);
  storage_.assign(lines, poison);
  bases_[Space::GM] = gm;
  point_at_storage();
  std::fill_n(bases_[Space::SPR], sizes_[Space::SPR], std::byte{0});
}

LocalMemory::LocalMemory(const LocalMemory& other)
    : ExecContext(other), sizes_(other.sizes_), storage_(other.storage_) {
  point_at_storage();
}

LocalMemory& LocalMemory::operator=(const LocalMemory& other) {
  if (this == &other) return *this;
  ExecContext::operator=(other);
  sizes_ = other.sizes_;
  if (!other.storage_.empty()) storage_ = other.storage_;
  point_at_storage();
  return *this;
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
