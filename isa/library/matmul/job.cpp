#include "isa/library/matmul/job.h"

#include <algorithm>

namespace ascemu::mm {
namespace {

Span nth_span(int64_t number, int32_t step, int32_t total) {
  const auto first = static_cast<int32_t>(number * step);
  return {first, std::min(step, total - first)};
}

}  // namespace

int64_t Job::tiles() const {
  return int64_t{ceil_div(single.m, base.m)} * ceil_div(single.n, base.n) * (partial ? ceil_div(single.k, base.k) : 1);
}

Tile Job::tile(int64_t number) const {
  const int64_t parts = partial ? ceil_div(single.k, base.k) : 1;
  const int64_t run = columns_first ? ceil_div(single.n, base.n) : ceil_div(single.m, base.m);
  const int64_t inner = number / parts % run;
  const int64_t outer = number / parts / run;
  return {nth_span(columns_first ? outer : inner, base.m, single.m),
          nth_span(columns_first ? inner : outer, base.n, single.n),
          nth_span(number % parts, partial ? base.k : single.k, single.k)};
}

bool Job::skips(const Tile& tile) const {
  const int32_t below_diagonal = tile.rows.first / base.m - tile.columns.first / base.n;
  return (policy == Policy::UpperTriangle && below_diagonal > 0) ||
         (policy == Policy::LowerTriangle && below_diagonal < 0);
}

FixpipeCopy Target::placement(const Tile& tile) const {
  FixpipeCopy copy{at};
  copy.dst_type = type;
  copy.layout = layout;
  copy.m = tile.rows.count;
  copy.n = tile.columns.count;
  const int32_t aligned = round_up(tile.columns.count, aligned_rows ? line_elements(type) : 1);
  if (layout == ResultLayout::Nd) {
    copy.n = std::min(aligned, round_up(tile.columns.count, kStripColumns));
    copy.dst_stride = pitch != 0 ? pitch : aligned;
  } else if (layout == ResultLayout::Dn) {
    copy.dst_stride = pitch != 0 ? pitch : copy.m;
  } else {
    copy.n = copy.columns();
    const int64_t rows = pitch != 0 ? pitch : round_up(copy.m, kFractalRows);
    copy.dst_stride = bytes_in(rows * copy.group_columns(), type) / kBlockBytes;
  }
  if (pitch == 0) return copy;

  const int64_t row = tile.rows.first;
  const int64_t column = tile.columns.first;
  const int64_t across =
      layout == ResultLayout::Nd ? row * pitch + column : column * pitch + row * copy.group_columns();
  copy.dst = at + bytes_in(across, type);
  return copy;
}

}  // namespace ascemu::mm
