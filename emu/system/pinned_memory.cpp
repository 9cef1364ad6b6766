#include "emu/system/pinned_memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <new>

namespace ascemu {

std::byte* PinnedMemory::allocate(size_t bytes) {
  if (bytes > INT64_MAX) throw std::bad_alloc();
  // The card's allocator cuts these from large pools, so a small overrun survives there too.
  auto mapping = std::make_unique<Mapping>(round_up(bytes, page_bytes()) + page_bytes());
  if (!mapping->open(0, mapping->size())) throw std::bad_alloc();
  std::byte* start = mapping->data();
  blocks_[start] = {std::move(mapping), bytes};
  return start;
}

void PinnedMemory::free(const std::byte* start) {
  const Block* block = block_at(start);
  if (!block->pages.empty()) release_if([&](const Guard& guard) { return block_at(guard.bytes.data()) == block; });
  blocks_.erase(start);
}

std::span<std::byte> PinnedMemory::allocation_at(const void* address) const {
  const auto* byte = static_cast<const std::byte*>(address);
  const auto below = blocks_.lower_bound(byte);
  if (below == blocks_.end() || byte >= below->first + below->second.mapping->size()) return {};
  return {below->second.mapping->data(), below->second.bytes};
}

PinnedMemory::Block* PinnedMemory::block_at(const void* address) {
  const std::span<std::byte> allocation = allocation_at(address);
  return allocation.empty() ? nullptr : &blocks_.at(allocation.data());
}

PinnedMemory::PageRange PinnedMemory::pages_under(std::span<const std::byte> bytes) {
  Block* block = block_at(bytes.data());
  if (block == nullptr) return {};
  const size_t begin = bytes.data() - block->mapping->data();
  return {block, begin / page_bytes(),
          std::min<size_t>(ceil_div(begin + bytes.size(), page_bytes()), block->pages.size())};
}

void PinnedMemory::protect(const PageRange& range) {
  const auto rights = [&range](size_t page) {
    const auto [reader, writer] = range.block->pages[page];
    return writer != nullptr ? PROT_NONE : reader != nullptr ? PROT_READ : PROT_READ | PROT_WRITE;
  };
  for (size_t first = range.first, end = first; first < range.end; first = end) {
    while (end < range.end && rights(end) == rights(first)) ++end;
    mprotect(range.block->mapping->data() + first * page_bytes(), (end - first) * page_bytes(), rights(first));
  }
}

void PinnedMemory::guard(const Guard& guard) {
  // Each may split a mapping in three, and Linux allows a process about 65,000.
  constexpr size_t kMostGuards = 8192;
  Block& block = *block_at(guard.bytes.data());
  block.pages.resize(ceil_div(block.bytes, page_bytes()));
  const size_t begin = guard.bytes.data() - block.mapping->data();
  const size_t end = begin + guard.bytes.size();
  const PageRange whole{&block, ceil_div(begin, page_bytes()),
                        end >= block.bytes ? block.pages.size() : end / page_bytes()};
  if (whole.first >= whole.end) return;
  if (guards_.size() == kMostGuards) {
    size_t seen = 0;
    release_if([&seen](const Guard& /*guard*/) { return ++seen <= kMostGuards / 2; });
  }
  const Guard* kept = &guards_.emplace_back(guard);
  for (size_t page = whole.first; page < whole.end; ++page) {
    (guard.writes ? block.pages[page].writer : block.pages[page].reader) = kept;
  }
  protect(whole);
}

void PinnedMemory::release_if(const std::function<bool(const Guard&)>& is_done) {
  guards_.remove_if([&](const Guard& guard) {
    if (!is_done(guard)) return false;
    const PageRange range = pages_under(guard.bytes);
    for (size_t page = range.first; page < range.end; ++page) {
      const Guard*& held = guard.writes ? range.block->pages[page].writer : range.block->pages[page].reader;
      if (held == &guard) held = nullptr;
    }
    protect(range);
    return true;
  });
}

void PinnedMemory::release(const HostClock& finished) {
  release_if([&finished](const Guard& guard) { return finished.covers(guard.work.epoch); });
}

std::optional<PinnedMemory::Guard> PinnedMemory::release_at(const void* address) {
  const PageRange page = pages_under({static_cast<const std::byte*>(address), 1});
  if (page.first >= page.end) return std::nullopt;
  const auto [reader, writer] = page.block->pages[page.first];
  const Guard* culprit = writer != nullptr ? writer : reader;
  if (culprit == nullptr) return std::nullopt;
  Guard released = *culprit;
  release_if([culprit](const Guard& guard) { return &guard == culprit; });
  return released;
}

PinnedMemory::Unguarded::Unguarded(PinnedMemory& memory, std::span<const std::byte> bytes) : memory_(memory) {
  const auto [block, first, end] = memory.guards_.empty() ? PageRange{} : memory.pages_under(bytes);
  if (first >= end) return;
  block->mapping->open(first * page_bytes(), (end - first) * page_bytes());
  lifted_ = bytes;
}

PinnedMemory::Unguarded::~Unguarded() {
  if (!lifted_.empty()) protect(memory_.pages_under(lifted_));
}

}  // namespace ascemu
