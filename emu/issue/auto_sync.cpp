#include "emu/issue/auto_sync.h"

#include <algorithm>

namespace ascemu {
namespace {

bool may_write(const Access& access) { return access.writes() || access.use == Use::ReachWrite; }

// Far longer than any memory.
constexpr int64_t kStretchBytes = int64_t{1} << 48;

}  // namespace

AutoSync::Range AutoSync::Range::of(const Access& access, bool written) {
  const int64_t stretch = (static_cast<int64_t>(access.at.space) * 2 + (written ? 1 : 0)) * kStretchBytes;
  return {stretch + access.begin(), stretch + access.end(), access.at.buffer_begin};
}

[[gnu::always_inline]] inline bool AutoSync::Unordered::overlaps(Range range) const {
  for (const Range& other : ranges) {
    if (other.meets(range)) return true;
  }
  return false;
}

// Most accesses repeat a recent one that no set covers yet, or are the first since a barrier.
[[gnu::always_inline]] inline void AutoSync::Unordered::add(Range range, bool written, Scope scope) {
  uint8_t& guess = guesses[(range.buffer * 0x9e3779b1 >> 28) ^ (written ? 1 : 0)];
  const size_t count = ranges.size();
  Range* guessed = guess < count && guess >= covered ? &ranges[guess] : nullptr;
  if (guessed != nullptr && guessed->begin <= range.begin && range.end <= guessed->end) return;
  Range& hull = hulls[written];
  const bool is_first = hull.begin == kNothing.begin;
  hull = hull.hull_with(range);
  if (is_first) {
    guess = count;
    ranges.push_back(range);
  } else if (scope == Scope::Gm && count >= kMostRanges && guessed != nullptr && range.buffer != 0 &&
             guessed->buffer == range.buffer && guessed->gap_to(range) < kStretchBytes / 2) {
    *guessed = guessed->hull_with(range);
  } else {
    guess = add_unguessed(range);
  }
}

size_t AutoSync::Unordered::add_unguessed(Range range) {
  for (Range *other = ranges.data() + covered, *end = ranges.data() + ranges.size(); other != end; ++other) {
    if (!other->touches(range)) continue;
    if (range.begin < other->begin || other->end < range.end) join(other, range);
    return other - ranges.data();
  }
  insert(range);
  return ranges.size() - 1;
}

// Ranges that it joins become one, so that a loop's second iteration changes nothing.
void AutoSync::Unordered::join(Range* first, Range range) {
  Range* kept = first + 1;
  *first = first->hull_with(range);
  for (const Range* other = kept; other != ranges.data() + ranges.size(); ++other) {
    if (other->touches(range)) {
      *first = first->hull_with(*other);
    } else {
      *kept++ = *other;
    }
  }
  ranges.resize(kept - ranges.data());
}

[[gnu::noinline]] void AutoSync::Unordered::insert(Range range) {
  size_t nearest = 0;
  int64_t gap = INT64_MAX;
  for (size_t i = ranges.size(); i-- > 0 && gap > 0;) {
    if (range.gap_to(ranges[i]) < gap) gap = range.gap_to(ranges[nearest = i]);
  }
  if (gap > kStretchBytes / 2 || (gap > 0 && ranges.size() < kMostRanges)) return ranges.push_back(range);
  // The widened range is new again, so no earlier set covers it.
  const Range merged = range.hull_with(ranges[nearest]);
  std::copy(ranges.begin() + nearest + 1, ranges.end(), ranges.begin() + nearest);
  ranges.back() = merged;
  for (uint8_t& count : published) count -= count > nearest ? 1 : 0;
  covered -= covered > nearest ? 1 : 0;
}

void AutoSync::Unordered::forget_some(size_t count) {
  if (count == 0) return;
  ranges.erase(ranges.begin(), ranges.begin() + count);
  for (uint8_t& some : published) some -= std::min<size_t>(some, count);
  covered -= std::min<size_t>(covered, count);
}

// V never touches GM, and needs no barrier where it runs in order.
void AutoSync::begin_block(const Generation& generation) {
  static constexpr Pipe kOfScalar[] = {Pipe::MTE2, Pipe::MTE3, Pipe::V};
  static constexpr Pipe kOfOthers[] = {Pipe::S, Pipe::V};
  const bool in_gm = scope_ == Scope::Gm;
  partners_[Pipe::S] = std::span(kOfScalar).first(in_gm ? 2 : 3);
  partners_[Pipe::V] = std::span(kOfOthers).first(in_gm ? 0 : generation.in_order_pipes.contains(Pipe::V) ? 1 : 2);
  partners_[Pipe::MTE2] = partners_[Pipe::MTE3] = std::span(kOfOthers).first(1);
  forget_all();
}

EnumSet<Pipe> AutoSync::conflicts_of(Pipe pipe, const Footprint& touched) const {
  EnumSet<Pipe> conflicts;
  for (const Pipe partner : partners_[pipe]) {
    const Unordered& earlier = unordered_[partner][pipe];
    if (earlier.ranges.empty()) continue;
    const Range reads = earlier.hulls[0], writes = earlier.hulls[1];
    for (const Access& access : touched) {
      const Range read = Range::of(access, false);
      const Range written{read.begin + kStretchBytes, read.end + kStretchBytes, 0};
      if (((writes.meets(written) && earlier.overlaps(written)) ||
           (may_write(access) && reads.meets(read) && earlier.overlaps(read))) &&
          is_covered(access)) {
        conflicts = conflicts | partner;
        break;
      }
    }
  }
  return conflicts;
}

void AutoSync::note_accesses(Pipe pipe, const Footprint& touched) {
  const std::span<const Pipe> partners = partners_[pipe];
  EnumArray<Pipe, Unordered>& of_pipe = unordered_[pipe];
  const Scope scope = scope_;
  for (const Access& access : touched) {
    if (!is_covered(access)) continue;
    const bool written = may_write(access);
    const Range range = Range::of(access, written);
    for (const Pipe partner : partners) of_pipe[partner].add(range, written, scope);
  }
}

void AutoSync::forget_all() {
  for (const Pipe pipe : kAll<Pipe>) {
    for (const Pipe partner : partners_[pipe]) unordered_[pipe][partner].forget_all();
  }
}

}  // namespace ascemu
