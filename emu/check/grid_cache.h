#pragma once

#include <deque>

#include "emu/check/gm_access.h"

namespace ascemu::check {

// What one core's multi-dimensional copies have read since its last NdDmaDci, as far as their cache can hold it.
class GridCache {
 public:
  // Copies that were issued before `index` may still be waiting in their pipe.
  void drop(uint64_t index) { drops_.push_back(index); }
  // Notes the read, and fills in its `fetched` if an earlier one has brought in all of its bytes.
  void access(GmAccess& read);

 private:
  struct Read {
    Access access;
    Clock clock;
  };

  std::deque<Read> reads_;
  int64_t bytes_ = 0;
  std::deque<uint64_t> drops_;
};

}  // namespace ascemu::check
