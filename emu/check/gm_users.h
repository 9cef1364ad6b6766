#pragma once

#include <vector>

#include "emu/check/series.h"

namespace ascemu::check {

// For each 32-byte block of an allocation: how it has been used, and whether only through the scalar cache of one
// block. That shows most scattered accesses to have no conflict, without a search.
class GmUsers {
 public:
  // One kind of access: its use, and its owner if it goes through the scalar cache.
  class User {
   public:
    User(Use use, const Maker& maker) : bits_(1 << index_of(use)) {
      constexpr uint32_t kMostCoresOfBlock = 3;
      const uint64_t owner = 1 + uint64_t{maker.block} * kMostCoresOfBlock + maker.core % kMostCoresOfBlock;
      if (maker.cached && maker.where.pipe == Pipe::S && owner <= kOwner / (kUses + 1)) bits_ |= owner * (kUses + 1);
    }

    // Reads never conflict with reads, nor atomics with atomics, nor one block's accesses through its cache.
    bool agrees_with(uint16_t earlier) const {
      const bool same_owner = (bits_ & kOwner) != 0 && ((bits_ ^ earlier) & kOwner) == 0;
      const uint16_t uses = (earlier | bits_) & kUses;
      return earlier == 0 || same_owner || uses == 1 << index_of(Use::Read) || uses == 1 << index_of(Use::Atomic);
    }
    uint16_t joined_with(uint16_t earlier) const {
      return earlier == 0 || ((bits_ ^ earlier) & kOwner) == 0 ? earlier | bits_ : (earlier | bits_) & kUses;
    }

   private:
    static constexpr uint16_t kUses = 7;
    static constexpr uint16_t kOwner = UINT16_MAX - kUses;
    static_assert(index_of(Use::Read) < 3 && index_of(Use::Write) < 3 && index_of(Use::Atomic) < 3);

    uint16_t bits_;
  };

  explicit GmUsers(Span allocation)
      : allocation_(allocation), blocks_(ceil_div(allocation.end - allocation.begin, kBlockBytes)) {}

  // What an access stands for: a store through the cache writes back its whole line.
  static Span reach_of(Span bytes, bool is_cached_store) {
    return is_cached_store ? Span{bytes.begin & -int64_t{kCacheLineBytes}, round_up(bytes.end, kCacheLineBytes)}
                           : bytes;
  }

  // False only if no check of such an access could find anything.
  bool may_conflict(User user, Span bytes) const {
    if (bytes.begin < allocation_.begin || bytes.end > allocation_.end) return true;
    bool agrees = true;
    for (int64_t block = block_of(bytes.begin); block <= block_of(bytes.end - 1); ++block)
      agrees = user.agrees_with(blocks_[block]) && agrees;
    return !agrees;
  }

  void add(User user, Span bytes) {
    const int64_t last = block_of(std::min(bytes.end, allocation_.end) - 1);
    for (int64_t block = block_of(std::max(bytes.begin, allocation_.begin)); block <= last; ++block)
      blocks_[block] = user.joined_with(blocks_[block]);
  }
  void add(const Series& series) {
    const User user(series.first.use, series);
    const bool is_cached_store = series.cached && series.first.writes();
    for (int64_t member = 0; member < (series.step == 0 ? 1 : series.count); ++member) {
      series.first.for_each_run([&, moved = member * series.step](int64_t begin, int64_t end) {
        add(user, reach_of({begin + moved, end + moved}, is_cached_store));
      });
    }
  }

 private:
  int64_t block_of(int64_t offset) const { return (offset - allocation_.begin) / kBlockBytes; }

  Span allocation_;
  std::vector<uint16_t> blocks_;
};

}  // namespace ascemu::check
