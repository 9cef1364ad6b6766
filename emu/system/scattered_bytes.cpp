#include "emu/system/scattered_bytes.h"

namespace ascemu {

void ScatteredBytes::add_piece(const Access& access) {
  constexpr int64_t kBytesPerPiece = 1_KiB;
  pieces_.add(access);
  const int64_t size = allocation_.end - allocation_.begin;
  if (access.rank != 0 || bitmap_.capacity() != 0) return;
  shift_ = std::min(shift_, std::countr_zero<uint64_t>(access.begin() | access.end()));
  if (++count_ <= size / kBytesPerPiece) return;
  bitmap_.reset(size >> shift_, false);
  const RangeSet earlier = std::exchange(pieces_, {});
  for (const RangeSet::Range& range : earlier.ranges()) mark(range);
  for (const RangeSet::Strided& strided : earlier.strided()) pieces_.add(strided);
}

RangeSet ScatteredBytes::bytes() const {
  RangeSet all = pieces_;
  bitmap_.for_each_run(0, bitmap_.capacity(), [&](int64_t begin, int64_t end) {
    all.add(RangeSet::Range{allocation_.begin + (begin << shift_), allocation_.begin + (end << shift_)});
  });
  return all;
}

}  // namespace ascemu
