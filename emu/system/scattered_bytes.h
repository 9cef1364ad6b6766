#pragma once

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
    access.rank == 0 && bitmap_.capacity() != 0 ? mark({access.begin(), access.end()}) : add_piece(access);
  }
  RangeSet bytes() const;

 private:
  void add_piece(const Access& access);
  void mark(RangeSet::Range range) { bitmap_.insert(range.begin - allocation_.begin, range.end - allocation_.begin); }

  RangeSet::Range allocation_;
  int64_t count_ = 0;
  RangeSet pieces_;
  ByteSet bitmap_;
};

}  // namespace ascemu
