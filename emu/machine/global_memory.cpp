#include "emu/machine/global_memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <functional>

#include "isa/model/insn/issue.h"

namespace ascemu {
namespace {

constexpr auto kWindowBytes = static_cast<int64_t>(kGmWindowBytes);

// Packed allocations begin at multiples of this, as on a card.
constexpr int64_t kPackedAlignment = 512;

bool is_packed(int64_t offset) { return offset % kGmGranuleBytes != 0; }

// With some slack, and room for SIMD code that reads whole vectors.
int64_t mapped_bytes(int64_t offset, int64_t bytes) {
  constexpr int64_t kLeastSlack = 512;
  return round_up(bytes + kLeastSlack + kRepeatBytes, is_packed(offset) ? kPackedAlignment : kGmGranuleBytes);
}

// One that lies apart has an empty granule after it.
int64_t claimed_bytes(int64_t offset, int64_t bytes) {
  return mapped_bytes(offset, bytes) + (is_packed(offset) ? 0 : kGmGranuleBytes);
}

// Their slack may take an eighth of what `ulimit -v` allows.
int64_t most_allocations_apart() {
  constexpr uint64_t kMost = 4096;
  return static_cast<int64_t>(std::min(kMost, address_space_limit().value_or(UINT64_MAX) / 8 / kGmGranuleBytes));
}

}  // namespace

int64_t GlobalMemory::Allocation::slack_end() const { return offset + mapped_bytes(offset, bytes) - kRepeatBytes; }

GlobalMemory::GlobalMemory(int64_t capacity)
    : capacity_(capacity), room_apart_(most_allocations_apart()), live_(kWindowBytes / kGranule) {}

const GlobalMemory::Allocation* GlobalMemory::packed_at(int64_t offset) const {
  const auto after = allocations_.upper_bound(offset);
  if (after == allocations_.begin()) return nullptr;
  const Allocation& below = std::prev(after)->second;
  return !below.freed_at && offset < below.offset + mapped_bytes(below.offset, below.bytes) ? &below : nullptr;
}

bool GlobalMemory::vacant(int64_t offset, int64_t bytes) const {
  if (bytes <= 0 || bytes > capacity_ - in_use_ || offset < kGranule || offset % kPackedAlignment != 0) return false;
  if (offset > kWindowBytes - kGranule - claimed_bytes(offset, bytes)) return false;
  const int64_t end = offset + claimed_bytes(offset, bytes);
  const int64_t first = offset / kGranule;
  const int64_t last = is_packed(offset) ? first + 1 : end / kGranule - 1;
  if (std::any_of(&live_[first - 1], &live_[last] + 1, std::identity())) return false;
  if (!is_packed(offset)) return packed_.lower_bound(first - 1) == packed_.upper_bound(last);
  return end <= last * kGranule && packed_at(offset) == nullptr &&
         std::all_of(allocations_.lower_bound(offset), allocations_.lower_bound(end),
                     [](const auto& entry) { return entry.second.freed_at.has_value(); });
}

std::optional<int64_t> GlobalMemory::search(int64_t bytes, int64_t into_granule) const {
  for (int64_t step = 0; step < kWindowBytes; step += kGranule) {
    const int64_t offset = (next_ + step) % kWindowBytes + into_granule;
    if (vacant(offset, bytes)) return offset;
  }
  return std::nullopt;
}

std::optional<int64_t> GlobalMemory::place(int64_t bytes) const {
  if (room_apart_ > 0 || bytes > kGranule / 2) return search(bytes, 0);
  return is_packed(next_packed_) && vacant(next_packed_, bytes) ? next_packed_ : search(bytes, kPackedAlignment);
}

bool GlobalMemory::open(int64_t offset, int64_t bytes) {
  const int64_t granule = offset / kGranule;
  if (!packed_.contains(granule)) {
    const int64_t mapped = round_up(mapped_bytes(offset, bytes), kGranule);
    if (!window_.open(granule * kGranule, mapped)) return false;
    // A small allocation must not take a huge page for its slack.
    madvise(base() + granule * kGranule, mapped, MADV_NOHUGEPAGE);
    if (bytes >= kGranule) madvise(base() + offset, bytes, MADV_HUGEPAGE);
    next_ = is_packed(offset) ? (granule + 1) * kGranule : offset + claimed_bytes(offset, bytes);
  }
  if (is_packed(offset)) {
    ++packed_[granule];
    next_packed_ = offset + claimed_bytes(offset, bytes);
  } else {
    --room_apart_;
  }
  return true;
}

void GlobalMemory::close(const Allocation& allocation) {
  const int64_t mapped = mapped_bytes(allocation.offset, allocation.bytes);
  const int64_t granule = allocation.offset / kGranule;
  if (!is_packed(allocation.offset)) {
    ++room_apart_;
    window_.close(allocation.offset, mapped);
  } else if (--packed_[granule] == 0) {
    packed_.erase(granule);
    window_.close(granule * kGranule, kGranule);
    // Else their records would pile up for as long as the program allocates.
    allocations_.erase(allocations_.lower_bound(granule * kGranule), allocations_.find(allocation.offset));
    allocations_.erase(allocations_.upper_bound(allocation.offset), allocations_.lower_bound((granule + 1) * kGranule));
  } else {
    // Pages that were never written stay without memory.
    std::byte* bytes = base() + allocation.offset;
    if (*bytes != std::byte{} || std::memcmp(bytes, bytes + 1, mapped - 1) != 0) std::memset(bytes, 0, mapped);
  }
}

bool GlobalMemory::allocate(int64_t offset, int64_t bytes, SiteId site, bool tight) {
  if (!vacant(offset, bytes) || !open(offset, bytes)) return false;
  allocations_.erase(allocations_.lower_bound(offset), allocations_.lower_bound(offset + claimed_bytes(offset, bytes)));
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
  close(allocation);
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
  if (is_packed(allocation.offset)) return;
  std::fill_n(&live_[allocation.offset / kGranule], mapped_bytes(allocation.offset, allocation.bytes) / kGranule,
              owner);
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
