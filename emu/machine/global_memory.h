#pragma once

#include <map>
#include <optional>
#include <vector>

#include "emu/base/ids.h"
#include "emu/machine/gm_window.h"
#include "isa/model/gm_origin.h"

namespace ascemu {

// GM: one range of host addresses in which allocations lie far apart, so that an overrun never lands in a neighbour,
// and in which freed addresses are not reused for as long as possible. New memory is zero, as it usually is on a card:
// published kernels rely on that, and the checker still reports it.
//
// An allocation begins a granule and has it to itself. There are too few granules for more than some thousands, so
// further small ones are packed into shared granules, with little slack.
class GlobalMemory {
 public:
  static constexpr int64_t kGranule = kGmGranuleBytes;

  struct Allocation {
    int64_t offset = 0;
    int64_t bytes = 0;
    SiteId site = 0;
    std::optional<SiteId> freed_at;
    // Its allocator only rounds up to whole blocks, on every chip.
    bool tight = false;

    int64_t end() const { return offset + bytes; }
    // With the most padding that any allocator adds.
    int64_t padded_end() const { return offset + round_up(bytes, kBlockBytes) + kBlockBytes; }
    // Up to here an overrun can be carried out, on bytes that serve nothing else.
    int64_t slack_end() const;
  };

  explicit GlobalMemory(int64_t capacity);

  std::byte* base() const { return window_.data(); }
  int64_t bytes_in_use() const { return in_use_; }
  // Live and freed ones, by offset.
  const std::map<int64_t, Allocation>& allocations() const { return allocations_; }

  // Where the next allocation of this size goes; nothing if GM is exhausted.
  std::optional<int64_t> place(int64_t bytes) const;
  // These return false, and change nothing, if the range is taken or if no allocation starts there.
  bool allocate(int64_t offset, int64_t bytes, SiteId site, bool tight = false);
  bool free(int64_t offset, SiteId site);
  // Goes back to an earlier or later `allocations()`. Those that are live in both keep their bytes.
  void restore(const std::map<int64_t, Allocation>& allocations);

  // The live allocation that `offset` is in or just past.
  const Allocation* live_at(int64_t offset) const {
    const auto granule = static_cast<uint64_t>(offset) / kGranule;
    if (granule >= live_.size()) return nullptr;
    return live_[granule] != nullptr || packed_.empty() ? live_[granule] : packed_at(offset);
  }
  bool holds(int64_t offset, int64_t bytes) const {
    const Allocation* allocation = live_at(offset);
    return allocation != nullptr && bytes >= 0 && bytes <= allocation->end() - offset;
  }
  bool is_in_shared_granule(int64_t offset) const { return packed_.contains(offset / kGranule); }
  // The allocation, live or freed, that an access at `offset` most likely meant.
  const Allocation* nearest(int64_t offset) const;

 private:
  const Allocation* packed_at(int64_t offset) const;
  bool vacant(int64_t offset, int64_t bytes) const;
  std::optional<int64_t> search(int64_t bytes, int64_t into_granule) const;
  bool open(int64_t offset, int64_t bytes);
  void close(const Allocation& allocation);
  void mark(const Allocation& allocation, const Allocation* owner);

  GmWindow window_;
  int64_t capacity_;
  int64_t in_use_ = 0;
  int64_t next_ = kGranule;
  int64_t next_packed_ = 0;
  // How many more may have granules to themselves.
  int64_t room_apart_;
  std::map<int64_t, Allocation> allocations_;
  // By granule: its owner, or how many it holds if it is shared.
  std::vector<const Allocation*> live_;
  std::map<int64_t, int32_t> packed_;
};

}  // namespace ascemu
