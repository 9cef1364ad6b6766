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

Tally& GmRaces::tally_of_line(int64_t line) {
  // Each words its own finding.
  constexpr size_t kMostLines = 256;
  return shared_lines_.size() < kMostLines || shared_lines_.contains(line) ? shared_lines_[line] : tally_;
}

bool GmRaces::all_blocks_store_alike(int64_t line) {
  static_assert(kCacheLineBytes <= 64);
  Shadows& shadows = shadows_of(*machine_->gm().live_at(line));
  const Access whole{raw_ref(Space::GM, line), "", Use::Write, 0, kCacheLineBytes, kCacheLineBytes};
  std::map<std::pair<CoreSlot, uint32_t>, uint64_t> bytes_of_block;
  bool alike = true;
  const auto take = [&](const Series& series) {
    for (uint32_t end = series.count; alike;) {
      const std::optional<Series::Hit> hit = series.last_hit(whole, 0, end);
      if (!hit) return;
      const Access store = series.member(hit->member).first;
      // A core's later block may have pushed the stores of its first out of the shadow.
      const bool is_first_block = series.block <= cores_[series.core].core->id().number;
      alike = is_first_block && series.cached && store.use == Use::Write &&
              cores_[series.core].log->stores().is_in_gm(hit->where, store, hit->bytes, machine_->gm().base());
      for (int64_t at = hit->bytes.begin; alike && at < hit->bytes.end; ++at) {
        bytes_of_block[{series.core, series.block}] |= uint64_t{1} << (at - line);
      }
      end = hit->member;
    }
  };
  shadows.writes.for_each_near(hull_of(whole), take);
  shadows.atomics.for_each_near(hull_of(whole), take);
  const auto is_like_first = [&](const auto& block) { return block.second == bytes_of_block.begin()->second; };
  return alike && bytes_of_block.size() > 1 && std::ranges::all_of(bytes_of_block, is_like_first);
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
    if (!hit || written_back(store, *hit, write)) return;
    report_stale(store, *hit, write, kLostUpdate, kOwnLines, cached ? &tally_of_line(line) : nullptr);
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
                           const char* fix, Tally* tally) {
  (tally != nullptr ? *tally : tally_).add(FindingKind::StaleCache, subject.made.where.site, hit.where.site, [&] {
    return Finding{
        .message = fmt::format(fmt::runtime(what), describe_bytes(Space::GM, hit.bytes, *machine_)),
        .fix = fix,
        .parties = {subject.made.where.on(*cores_[subject.core].core),
                    hit.where.on(*cores_[series.core].core, fmt::format("block {} writes here", series.block))},
        .bytes = ByteRange{Space::GM, hit.bytes.begin, hit.bytes.end}};
  });
}

}  // namespace ascemu::check
