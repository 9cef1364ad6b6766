#pragma once

#include <bit>

#include "emu/base/byte_set.h"
#include "emu/system/range_set.h"

namespace ascemu {

// Gathers the bytes of one allocation that threads touch. A gather touches them one element at a time and in no order,
// so once there are many pieces, a bitmap takes less time and room than sorting them.
class ScatteredBytes {
 public:
  explicit ScatteredBytes(RangeSet::Range allocation) : allocation_(allocation) {}

  bool holds(const Access& access) const {
    return access.begin() >= allocation_.begin && access.end() <= allocation_.end;
  }
  void add(const Access& access) {
    const RangeSet::Range range{access.begin(), access.end()};
    access.rank == 0 && bitmap_.capacity() != 0 && is_in_units(range) ? mark(range) : add_piece(access);
  }
  RangeSet bytes() const;

 private:
  void add_piece(const Access& access);
  bool is_in_units(RangeSet::Range range) const {
    return std::countr_zero<uint64_t>(range.begin | range.end) >= shift_;
  }
  void mark(RangeSet::Range range) {
    bitmap_.insert((range.begin - allocation_.begin) >> shift_, (range.end - allocation_.begin) >> shift_);
  }

  RangeSet::Range allocation_;
  int64_t count_ = 0;
  RangeSet pieces_;
  // A bit stands for the widest unit that the pieces before it were made of, so that more of it fits the host's cache.
  ByteSet bitmap_;
  int shift_ = 3;
};

}  // namespace ascemu
