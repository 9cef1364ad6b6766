#include "emu/machine/global_memory.h"

#include <sys/mman.h>

#include <algorithm>

#include "isa/model/insn/issue.h"

namespace ascemu {
namespace {

// The same address in every run, since kernels keep GM pointers in GM and traces should not differ.
constexpr uintptr_t kPreferredWindow = uintptr_t{0x1200} << 32;
constexpr auto kWindowBytes = static_cast<int64_t>(kGmWindowBytes);

// Whole granules, with some slack, and room for SIMD code that reads whole vectors.
int64_t mapped_bytes(int64_t bytes) {
  constexpr int64_t kLeastSlack = 512;
  return round_up(bytes + kLeastSlack + kRepeatBytes, GlobalMemory::kGranule);
}

// With an empty granule after it.
int64_t claimed_bytes(int64_t bytes) { return mapped_bytes(bytes) + GlobalMemory::kGranule; }

}  // namespace

int64_t GlobalMemory::Allocation::slack_end() const { return offset + mapped_bytes(bytes) - kRepeatBytes; }

GlobalMemory::GlobalMemory(int64_t capacity)
    : window_(kGmWindowBytes, kPreferredWindow), capacity_(capacity), live_(kWindowBytes / kGranule) {}

bool GlobalMemory::vacant(int64_t offset, int64_t bytes) const {
  if (bytes <= 0 || bytes > capacity_ - in_use_ || offset < kGranule || offset % kGranule != 0) return false;
  if (offset > kWindowBytes - claimed_bytes(bytes)) return false;
  const auto first = live_.begin() + offset / kGranule - 1;
  return std::all_of(first, first + claimed_bytes(bytes) / kGranule + 1, [](const Allocation* it) { return !it; });
}

std::optional<int64_t> GlobalMemory::place(int64_t bytes) const {
  for (int64_t step = 0; step < kWindowBytes; step += kGranule) {
    const int64_t offset = (next_ + step) % kWindowBytes;
    if (vacant(offset, bytes)) return offset;
  }
  return std::nullopt;
}

bool GlobalMemory::allocate(int64_t offset, int64_t bytes, SiteId site, bool tight) {
  if (!vacant(offset, bytes) || !window_.open(offset, mapped_bytes(bytes))) return false;
  // A small allocation must not take a huge page for its slack.
  madvise(base() + offset, mapped_bytes(bytes), MADV_NOHUGEPAGE);
  if (bytes >= kGranule) madvise(base() + offset, bytes, MADV_HUGEPAGE);
  next_ = offset + claimed_bytes(bytes);
  allocations_.erase(allocations_.lower_bound(offset), allocations_.lower_bound(next_));
  const Allocation& allocation = allocations_[offset] = {offset, bytes, site, std::nullopt, tight};
  mark(allocation, &allocation);
  in_use_ += bytes;
  return true;
}

bool GlobalMemory::free(int64_t offset, SiteId site) {
  const auto found = allocations_.find(offset);
  if (found == allocations_.end() || found->second.freed_at) return false;
  Allocation& allocation = found->second;
  allocation.freed_at = site;
  mark(allocation, nullptr);
  window_.close(offset, mapped_bytes(allocation.bytes));
  in_use_ -= allocation.bytes;
  return true;
}

void GlobalMemory::restore(const std::map<int64_t, Allocation>& allocations) {
  for (const auto& [offset, now] : allocations_) {
    const auto then = allocations.find(offset);
    if (then == allocations.end() || then->second.freed_at || then->second.bytes != now.bytes) free(offset, 0);
  }
  for (const auto& [offset, then] : allocations) {
    if (!then.freed_at && live_at(offset) == nullptr && !allocate(offset, then.bytes, 0)) throw std::bad_alloc();
  }
  allocations_ = allocations;
  for (const auto& [offset, allocation] : allocations_) {
    if (!allocation.freed_at) mark(allocation, &allocation);
  }
}

void GlobalMemory::mark(const Allocation& allocation, const Allocation* owner) {
  std::fill_n(live_.begin() + allocation.offset / kGranule, ceil_div(mapped_bytes(allocation.bytes), kGranule), owner);
}

const GlobalMemory::Allocation* GlobalMemory::nearest(int64_t offset) const {
  if (offset < 0 || offset >= kWindowBytes) return nullptr;
  const auto after = allocations_.upper_bound(offset);
  const Allocation* above = after == allocations_.end() ? nullptr : &after->second;
  if (after == allocations_.begin()) return above;
  const Allocation* below = &std::prev(after)->second;
  return above != nullptr && above->offset - offset < offset - below->end() ? above : below;
}

}  // namespace ascemu
