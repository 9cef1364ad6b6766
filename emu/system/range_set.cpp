#include "emu/system/range_set.h"

#include <algorithm>

namespace ascemu {
namespace {

// Widens `into` if the two overlap or touch.
bool absorb(RangeSet::Range& into, const RangeSet::Range& other) {
  if (other.begin > into.end || into.begin > other.end) return false;
  into = {std::min(into.begin, other.begin), std::max(into.end, other.end)};
  return true;
}

bool absorb(RangeSet::Strided& into, const RangeSet::Strided& other) {
  return into.dims == other.dims && absorb(into.first, other.first);
}

// A kernel walks through a few tensors side by side.
template <class Piece>
void append_piece(std::vector<Piece>& pieces, const Piece& piece) {
  constexpr size_t kWalks = 4;
  for (size_t back = 1; back <= std::min(kWalks, pieces.size()); ++back) {
    if (absorb(pieces[pieces.size() - back], piece)) return;
  }
  pieces.push_back(piece);
}

template <class Piece>
void sort_and_merge(std::vector<Piece>& pieces) {
  if (!std::is_sorted(pieces.begin(), pieces.end())) std::sort(pieces.begin(), pieces.end());
  size_t kept = 0;
  for (const Piece& piece : pieces) {
    if (kept == 0 || !absorb(pieces[kept - 1], piece)) pieces[kept++] = piece;
  }
  pieces.resize(kept);
}

}  // namespace

RangeSet::Range RangeSet::Strided::hull() const {
  Range hull = first;
  for (const auto& [count, stride] : dims) hull.end += (count - 1) * stride;
  return hull;
}

std::vector<RangeSet::Range> RangeSet::Strided::runs() const {
  std::vector<Range> runs{first};
  for (const auto& [count, stride] : dims) {
    const size_t inner = runs.size();
    for (int64_t step = stride; step < count * stride; step += stride) {
      for (size_t i = 0; i < inner; ++i) runs.push_back({runs[i].begin + step, runs[i].end + step});
    }
  }
  return runs;
}

void RangeSet::add(Range range) {
  append_piece(ranges_, range);
  compact_if_due();
}

void RangeSet::add(const Strided& strided) {
  append_piece(strided_, strided);
  compact_if_due();
}

void RangeSet::add(const Access& access) {
  const Range first{access.begin(), access.begin() + access.bytes};
  if (access.rank == 0) return add(first);
  Strided strided{.first = first};
  for (size_t i = 0; i < access.rank; ++i) strided.dims[i] = {access.dims[i].count, access.dims[i].stride};
  add(strided);
}

void RangeSet::compact_if_due() {
  if (ranges_.size() + strided_.size() >= compact_at_) compact();
}

void RangeSet::compact() {
  sort_and_merge(ranges_);
  sort_and_merge(strided_);
  compact_at_ = std::max(kLeastToCompact, 4 * (ranges_.size() + strided_.size()));
}

RangeSet::Range RangeSet::hull() const {
  Range hull{INT64_MAX, INT64_MIN};
  const auto widen = [&hull](Range by) { hull = {std::min(hull.begin, by.begin), std::max(hull.end, by.end)}; };
  std::ranges::for_each(ranges_, widen);
  std::ranges::for_each(strided_, widen, &Strided::hull);
  return hull;
}

std::vector<RangeSet::Range> RangeSet::runs_near(Range hull) const {
  RangeSet near;
  for (const Range& range : ranges_) {
    if (range.meets(hull)) near.add(range);
  }
  for (const Strided& strided : strided_) {
    if (!strided.hull().meets(hull)) continue;
    for (const Range& run : strided.runs()) near.add(run);
  }
  near.compact();
  return std::move(near.ranges_);
}

std::optional<RangeSet::Range> RangeSet::first_shared_with(const RangeSet& other) const {
  const std::vector<Range> ours = runs_near(other.hull());
  const std::vector<Range> theirs = other.runs_near(hull());
  for (auto a = ours.begin(), b = theirs.begin(); a != ours.end() && b != theirs.end();) {
    if (a->meets(*b)) return Range{std::max(a->begin, b->begin), std::min(a->end, b->end)};
    ++(a->end <= b->begin ? a : b);
  }
  return std::nullopt;
}

}  // namespace ascemu
