#pragma once

#include <optional>

#include "emu/check/gm_access.h"
#include "emu/check/overlap.h"

namespace ascemu::check {

// What the members of a series share, beside their pattern; `where` is the first one's.
struct Maker {
  Mention where;
  CoreSlot core = 0;
  bool cached = false;
  bool zeros = false;
  uint32_t block = 0;

  bool is_same_loop(const Maker& other) const {
    return core == other.core && where.site == other.where.site && where.pipe == other.where.pipe &&
           cached == other.cached && block == other.block && zeros == other.zeros;
  }
};

// To the checks of GM, the two differ only in their address.
inline bool is_alike(const Access& a, const Access& b) {
  return same_pattern(a, b) && a.at.auto_sync == b.at.auto_sync;
}

// The accesses of a loop: one pattern at evenly spaced addresses. A kernel that streams through GM needs a few of these
// per core, however large its data.
struct Series : Maker {
  Access first;
  uint32_t count = 1;
  int64_t step = 0;
  // In issue indices, from an even member to the next one and to the one after: double buffering makes iterations
  // alternate.
  uint64_t index_step = 0;
  uint64_t pair_step = 0;
  uint64_t last_search = 0;

  // With one member: `access`, which is all of `made` or a part.
  static Series of(const Access& access, const GmAccess& made, CoreSlot core) {
    return {{made.where, core, made.fetched != nullptr, made.zeros, made.block}, access};
  }
  // That member alone.
  Series member(uint32_t number) const;
  // Takes in the access, if it continues the series.
  bool extend(const Access& access, const Maker& next);

  Span hull() const { return {first.begin(), first.end() + (count - 1) * step}; }
  uint64_t index_of(uint32_t member) const { return where.index + member / 2 * pair_step + member % 2 * index_step; }
  // How many members were issued at or before this index.
  uint32_t members_up_to(uint64_t index) const;

  struct Hit {
    Mention where;
    Span bytes;
    uint32_t member = 0;
  };
  // The last of the members [begin, end) that shares a byte with the access.
  std::optional<Hit> last_hit(const Access& access, uint32_t begin, uint32_t end) const;
};

}  // namespace ascemu::check
