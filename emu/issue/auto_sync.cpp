#include "emu/issue/auto_sync.h"

#include <algorithm>

#include "emu/base/hash.h"

namespace ascemu {
namespace {

// The pipes that auto sync orders each pipe against, in both directions.
std::span<const Pipe> partners_of(Pipe pipe) {
  static constexpr Pipe kOfScalar[] = {Pipe::V, Pipe::MTE2, Pipe::MTE3};
  static constexpr Pipe kOfVector[] = {Pipe::S, Pipe::V};
  static constexpr Pipe kOfCopy[] = {Pipe::S};
  static constexpr auto kPartners = [] {
    EnumArray<Pipe, std::span<const Pipe>> partners;
    partners[Pipe::S] = kOfScalar;
    partners[Pipe::V] = kOfVector;
    partners[Pipe::MTE2] = partners[Pipe::MTE3] = kOfCopy;
    return partners;
  }();
  return kPartners[pipe];
}

size_t id_slot(const Flag& flag) { return flag.is_private() ? kEventIds : flag.id; }

bool may_write(const Access& access) { return access.writes() || access.use == Use::ReachWrite; }

// Far longer than any memory.
constexpr int64_t kStretchBytes = int64_t{1} << 48;

}  // namespace

AutoSync::Range AutoSync::Range::of(const Access& access, bool written) {
  const int64_t stretch = (static_cast<int64_t>(access.at.space) * 2 + (written ? 1 : 0)) * kStretchBytes;
  return {stretch + access.begin(), stretch + access.end()};
}

[[gnu::always_inline]] inline bool AutoSync::Unordered::overlaps(const Access& access, bool written) const {
  const Range range = Range::of(access, written);
  return hulls[written].meets(range) &&
         std::ranges::any_of(ranges, [range](Range other) { return other.meets(range); });
}

// Most accesses continue or repeat a recent one that no set covers yet, or are the first since a barrier.
[[gnu::always_inline]] inline void AutoSync::Unordered::add(Range range, bool written) {
  Range& hull = hulls[written];
  if (hull.begin == kNothing.begin) {
    hull = range;
    return ranges.push_back(range);
  }
  hull = hull.hull_with(range);
  for (Range *other = ranges.data() + covered, *end = ranges.data() + ranges.size(); other != end; ++other) {
    if (!other->touches(range)) continue;
    if (range.begin < other->begin || other->end < range.end) join(other, range);
    return;
  }
  insert(range);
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
  // Past this many, a range is widened to take the new one in, which errs towards more synchronisation.
  constexpr size_t kMostRanges = 24;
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

void AutoSync::Unordered::forget(size_t count) {
  if (count == 0) return;
  if (count == ranges.size()) {
    ranges.clear();
    hulls = {kNothing, kNothing};
    published = {};
    covered = 0;
    return;
  }
  ranges.erase(ranges.begin(), ranges.begin() + count);
  for (uint8_t& some : published) some -= std::min<size_t>(some, count);
  covered -= std::min<size_t>(covered, count);
}

uint64_t AutoSync::digest() const {
  uint64_t hash = 0;
  for (const Pipe pipe : kAll<Pipe>) {
    for (const Pipe partner : partners_of(pipe)) {
      const Unordered& unordered = unordered_[pipe][partner];
      hash = mix(hash, unordered.ranges.size() << 8 | unordered.covered);
      for (const uint8_t count : unordered.published) hash = mix(hash, count);
      for (const Range& range : unordered.ranges) hash = mix(mix(hash, range.begin), range.end);
    }
  }
  return hash;
}

EnumSet<Pipe> AutoSync::conflicts_of(const Decoded& decoded) const {
  EnumSet<Pipe> conflicts;
  for (const Pipe partner : partners_of(decoded.pipe)) {
    const Unordered& earlier = unordered_[partner][decoded.pipe];
    if (earlier.ranges.empty()) continue;
    const bool conflict = std::ranges::any_of(decoded.touched, [&](const Access& access) {
      return is_covered(access) &&
             (earlier.overlaps(access, true) || (may_write(access) && earlier.overlaps(access, false)));
    });
    if (conflict) conflicts = conflicts | partner;
  }
  return conflicts;
}

void AutoSync::note_accesses(Pipe pipe, const Footprint& touched) {
  for (const Access& access : touched) {
    if (!is_covered(access)) continue;
    const Range range = Range::of(access, may_write(access));
    for (const Pipe partner : partners_of(pipe)) unordered_[pipe][partner].add(range, may_write(access));
  }
}

void AutoSync::note_sync(const Insn& insn) {
  const auto forget_all = [](Unordered& unordered) { unordered.forget(unordered.ranges.size()); };
  const auto involves_s = [](const Flag& flag) { return flag.from == Pipe::S || flag.to == Pipe::S; };
  if (const auto* set = insn.as<SetFlag>(); set != nullptr && involves_s(*set)) {
    Unordered& unordered = unordered_[set->from][set->to];
    unordered.covered = unordered.published[id_slot(*set)] = unordered.ranges.size();
  } else if (const auto* wait = insn.as<WaitFlag>(); wait != nullptr && involves_s(*wait)) {
    Unordered& unordered = unordered_[wait->from][wait->to];
    unordered.forget(unordered.published[id_slot(*wait)]);
  } else if (const auto* barrier = insn.as<Barrier>()) {
    forget_all(unordered_[barrier->on][barrier->on]);
  } else if (insn.as<BarrierAll>() != nullptr) {
    for (const Pipe pipe : kAll<Pipe>) {
      for (const Pipe partner : partners_of(pipe)) forget_all(unordered_[pipe][partner]);
    }
  }
}

}  // namespace ascemu
