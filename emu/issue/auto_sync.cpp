#include "emu/issue/auto_sync.h"

#include <algorithm>

namespace ascemu {
namespace {

// The pipes that auto sync orders each pipe against, in both directions.
std::span<const Pipe> partners_of(Pipe pipe) {
  static constexpr Pipe kOfScalar[] = {Pipe::V, Pipe::MTE2, Pipe::MTE3};
  static constexpr Pipe kOfVector[] = {Pipe::S, Pipe::V};
  static constexpr Pipe kOfCopy[] = {Pipe::S};
  if (pipe == Pipe::S) return kOfScalar;
  if (pipe == Pipe::V) return kOfVector;
  if (pipe == Pipe::MTE2 || pipe == Pipe::MTE3) return kOfCopy;
  return {};
}

bool is_covered(const Access& access) { return access.at.auto_sync && access.use != Use::Skipped; }

size_t id_slot(const Flag& flag) { return flag.id == kPrivateEventId ? kEventIds : flag.id; }

}  // namespace

AutoSync::Range AutoSync::range_of(const Access& access) {
  return {access.at.space, access.writes() || access.use == Use::ReachWrite, access.begin(), access.end()};
}

bool AutoSync::Unordered::conflicts_with(const Range& range) const {
  return std::any_of(ranges.rbegin(), ranges.rend(), [&](const Range& other) {
    return other.begin < range.end && range.begin < other.end && other.space == range.space &&
           (other.written || range.written);
  });
}

void AutoSync::Unordered::add(const Range& range) {
  // Most accesses continue or repeat a recent one that no set covers yet.
  for (size_t i = ranges.size(); i-- > covered;) {
    Range& other = ranges[i];
    if (other.begin > range.end || range.begin > other.end || other.space != range.space ||
        other.written != range.written)
      continue;
    other.begin = std::min(other.begin, range.begin);
    other.end = std::max(other.end, range.end);
    return;
  }
  // Past this many, a range is widened to take the new one in, which errs towards more synchronisation.
  constexpr size_t kMostRanges = 24;
  const auto gap_to = [&](const Range& other) {
    if (other.space != range.space || other.written != range.written) return INT64_MAX;
    return std::max(other.begin - range.end, range.begin - other.end);
  };
  size_t nearest = 0;
  int64_t gap = INT64_MAX;
  for (size_t i = ranges.size(); i-- > 0 && gap > 0;) {
    if (gap_to(ranges[i]) < gap) gap = gap_to(ranges[nearest = i]);
  }
  if (gap == INT64_MAX || (gap > 0 && ranges.size() < kMostRanges)) return ranges.push_back(range);
  // The widened range is new again, so no earlier set covers it.
  const Range merged{range.space, range.written, std::min(range.begin, ranges[nearest].begin),
                     std::max(range.end, ranges[nearest].end)};
  std::copy(ranges.begin() + nearest + 1, ranges.end(), ranges.begin() + nearest);
  ranges.back() = merged;
  for (uint8_t& count : published) count -= count > nearest ? 1 : 0;
  covered -= covered > nearest ? 1 : 0;
}

void AutoSync::Unordered::forget(size_t count) {
  if (count == 0) return;
  ranges.erase(ranges.begin(), ranges.begin() + count);
  for (uint8_t& some : published) some -= std::min<size_t>(some, count);
  covered -= std::min<size_t>(covered, count);
}

EnumSet<Pipe> AutoSync::conflicts_of(const Decoded& decoded) const {
  EnumSet<Pipe> conflicts;
  for (const Pipe partner : partners_of(decoded.pipe)) {
    const Unordered& earlier = unordered_[partner][decoded.pipe];
    if (earlier.ranges.empty()) continue;
    const bool conflict = std::any_of(decoded.touched.begin(), decoded.touched.end(), [&](const Access& access) {
      return is_covered(access) && earlier.conflicts_with(range_of(access));
    });
    if (conflict) conflicts = conflicts | partner;
  }
  return conflicts;
}

void AutoSync::note_accesses(const Decoded& decoded) {
  for (const Access& access : decoded.touched) {
    if (!is_covered(access)) continue;
    for (const Pipe partner : partners_of(decoded.pipe)) unordered_[decoded.pipe][partner].add(range_of(access));
  }
}

void AutoSync::note_sync(const Insn& insn) {
  const auto forget_all = [](Unordered& unordered) { unordered.forget(unordered.ranges.size()); };
  if (const auto* set = insn.as<SetFlag>()) {
    Unordered& unordered = unordered_[set->from][set->to];
    unordered.covered = unordered.published[id_slot(*set)] = unordered.ranges.size();
  } else if (const auto* wait = insn.as<WaitFlag>()) {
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
