// The part of GmRaces that deals with caches: accesses that are ordered, yet see or leave old bytes.

#include <fmt/core.h>

#include "emu/check/gm_races.h"
#include "emu/check/race_text.h"

namespace ascemu::check {

bool GmRaces::written_back(const Series& store, const Series::Hit& hit, const Subject& subject) const {
  const bool own = subject.now().is_own(store.core, store.where.index);
  const LocalClock& known = subject.at_fetch().progress_of(store.core, store.where.index);
  const uint64_t by = own ? subject.made.where.index : std::max(known.issued, known.done[Pipe::S]);
  return cores_[store.core].log->cache().flushed(hit.bytes.begin, hit.where.index, by);
}

void GmRaces::check_stale_read(const Series& write, const Subject& read) {
  const bool cached_read = read.made.fetched != nullptr;
  const bool scalar = read.made.where.pipe == Pipe::S;
  if (write.cached && cached_read && scalar && read.now().is_own(write.core, write.where.index)) return;
  const std::optional<Series::Hit> hit = write.last_hit(read.access, 0, write.count);
  if (!hit) return;
  const bool fetched_after = ordered_members(write, read, read.at_fetch()) >= write.members_up_to(hit->where.index);
  if (cached_read && !fetched_after && !scalar) {
    report_stale(write, *hit, read,
                 "this copy reads {} through the NDDMA cache, which fetched them before the write at @1, so it may see "
                 "the old value",
                 "call NdDmaDci before @0");
  } else if (cached_read && !fetched_after) {
    report_stale(write, *hit, read,
                 "S reads {} from a cache line that it fetched before the write at @1, so it may see the old value",
                 "call DataCacheCleanAndInvalid on the line before @0");
  } else if (write.cached && !written_back(write, *hit, read)) {
    report_stale(write, *hit, read,
                 "this read of {} is ordered after the scalar store at @1, but that store is never flushed from its "
                 "core's cache, so it may see the old value",
                 "call DataCacheCleanAndInvalid on the line after @1, before synchronising");
  }
}

bool GmRaces::others_write_beside(Shadows& shadows, const Subject& write, Span line) {
  bool found = false;
  for (const Span& side : {Span{line.begin, write.access.begin()}, Span{write.access.end(), line.end}}) {
    const int64_t bytes = side.end - side.begin;
    if (bytes <= 0) continue;
    const Access beside{raw_ref(Space::GM, side.begin), "", Use::Write, 0, bytes, bytes};
    for (GmShadow* shadow : {&shadows.writes, &shadows.atomics}) {
      shadow->for_each_near(side, [&](const Series& other) {
        found = found || (!write.now().is_own(other.core, other.where.index) && other.last_hit(beside, 0, other.count));
      });
    }
  }
  return found;
}

void GmRaces::check_lost_update(Shadows& shadows, const Subject& write, bool same_bytes) {
  constexpr const char* kLostUpdate =
      "this write and the one at @1 share a 64-byte cache line ({}) that a scalar store writes back whole, so one can "
      "undo the other, even with flushes";
  constexpr const char* kOwnLines =
      "give each writer whole 64-byte lines, or store through UB with DataCopyPad, or order the two with "
      "DataCacheCleanAndInvalid in between";
  const bool cached = write.made.fetched != nullptr;
  const int64_t line = write.access.begin() / kCacheLineBytes * kCacheLineBytes;
  if (cached && harmless_lines_.erase({write.core, line}) == 0 && !write.made.dirties_line) return;
  const Access whole_line{raw_ref(Space::GM, line), "", Use::Write, 0, kCacheLineBytes, kCacheLineBytes};
  const Access& reach = cached ? whole_line : write.access;
  if (cached && same_bytes && !others_write_beside(shadows, write, hull_of(whole_line))) {
    harmless_lines_.insert({write.core, line});
    return shadows.dirty_lines.add(Series::of(whole_line, write.made, write.core));
  }

  shadows.dirty_lines.for_each_near(hull_of(reach), [&](const Series& store) {
    if (cached && write.now().is_own(store.core, store.where.index)) return;
    const std::optional<Series::Hit> hit = store.last_hit(reach, 0, store.count);
    if (hit && !written_back(store, *hit, write)) report_stale(store, *hit, write, kLostUpdate, kOwnLines);
  });
  if (!cached) return;
  const auto check_other = [&](const Series& other) {
    if (other.cached) return;
    const uint32_t before_fetch = ordered_members(other, write, write.at_fetch());
    if (const auto hit = other.last_hit(reach, before_fetch, other.count)) {
      report_stale(other, *hit, write, kLostUpdate, kOwnLines);
    }
  };
  shadows.writes.for_each_near(hull_of(reach), check_other);
  shadows.atomics.for_each_near(hull_of(reach), check_other);
  shadows.dirty_lines.add(Series::of(whole_line, write.made, write.core));
}

void GmRaces::report_stale(const Series& series, const Series::Hit& hit, const Subject& subject, const char* what,
                           const char* fix) {
  tally_.add(FindingKind::StaleCache, subject.made.where.site, hit.where.site, [&] {
    return Finding{
        .message = fmt::format(fmt::runtime(what), describe_bytes(Space::GM, hit.bytes, *machine_)),
        .fix = fix,
        .parties = {subject.made.where.on(*cores_[subject.core].core),
                    hit.where.on(*cores_[series.core].core, fmt::format("block {} writes here", series.block))},
        .bytes = ByteRange{Space::GM, hit.bytes.begin, hit.bytes.end}};
  });
}

}  // namespace ascemu::check
