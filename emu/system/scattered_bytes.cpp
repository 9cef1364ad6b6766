#include "emu/system/scattered_bytes.h"

namespace ascemu {

void ScatteredBytes::add_piece(const Access& access) {
  constexpr int64_t kBytesPerPiece = 1_KiB;
  pieces_.add(access);
  const int64_t size = allocation_.end - allocation_.begin;
  if (access.rank != 0 || ++count_ <= size / kBytesPerPiece) return;
  bitmap_.reset(size, false);
  const RangeSet earlier = std::exchange(pieces_, {});
  for (const RangeSet::Range& range : earlier.ranges()) mark(range);
  for (const RangeSet::Strided& strided : earlier.strided()) pieces_.add(strided);
}

RangeSet ScatteredBytes::bytes() const {
  RangeSet all = pieces_;
  bitmap_.for_each_run(0, bitmap_.capacity(), [&](int64_t begin, int64_t end) {
    all.add(RangeSet::Range{allocation_.begin + begin, allocation_.begin + end});
  });
  return all;
}

}  // namespace ascemu
