#pragma once

#include <deque>
#include <optional>

#include "emu/check/overlap.h"
#include "emu/check/tally.h"

namespace ascemu::check {

// Hashes of what one core has stored to GM in this launch. Two unordered stores did no harm if GM holds, where they
// overlap, what each of them stored: a test that comes out the same whichever ran first.
//
// Hashing every byte would slow each long copy, so the record has gaps. A store in a gap counts as harmful.
class StoreDigests {
 public:
  void clear() { *this = {}; }
  // Before the step executes.
  void add(const Access& store, const Step& step, const Core& core);
  // Whether GM, within `bytes`, is known to hold what that store put there.
  bool is_in_gm(const Mention& where, const Access& store, Span bytes, const std::byte* gm) const;

 private:
  struct Digest {
    uint64_t index = 0;
    std::optional<uint64_t> whole;
    // Of both ends of a long store, which is where the tiles of neighbours overlap.
    std::optional<std::pair<uint64_t, uint64_t>> ends;
  };
  struct OfPipe {
    std::vector<Digest> first;
    std::deque<Digest> latest;
  };

  void keep(Pipe pipe, const Digest& digest);
  const Digest* find(const Mention& where) const;

  EnumArray<Pipe, OfPipe> pipes_;
  int64_t hashed_bytes_ = 0;
};

}  // namespace ascemu::check
