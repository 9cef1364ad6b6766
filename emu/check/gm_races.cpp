#include "emu/check/gm_races.h"

#include <bitset>

#include "emu/check/race_text.h"

namespace ascemu::check {
namespace {

// A flag's write, a poll, or the clearing of the flags of all cores.
bool could_be_signalling(const Access& access, bool zeros) {
  return access.total_bytes() <= (access.writes() && !zeros ? kLargestPolledWrite : kLargestPolledRead);
}

// Lower for the side that is more likely meant to come first.
std::tuple<bool, bool, uint64_t> rank_in_race(const RaceSide& side) {
  return {side.use == Use::Read, side.use == Use::Atomic, side.where.index};
}

}  // namespace

void GmRaces::begin_launch(const Machine& machine, std::vector<CoreView> cores) {
  machine_ = &machine;
  cores_ = std::move(cores);
}

void GmRaces::end_round() {
  // A poll orders its core after one whose turn came earlier in the round, so those cores go in the order of turns.
  std::vector<const CoreView*> by_turn;
  for (const CoreView& view : cores_) {
    if (view.log->turn()) by_turn.push_back(&view);
  }
  std::ranges::stable_sort(by_turn, {}, [](const CoreView* view) { return view->log->turn(); });
  auto next = by_turn.begin();
  for (const CoreView& by_slot : cores_) {
    const CoreView& view = by_slot.log->turn() ? **next++ : by_slot;
    check_log(*view.log, view.core->slot());
  }
  for (const CoreView& view : cores_) view.log->end_round();
  for (auto& [offset, shadows] : shadows_) {
    for (GmShadow* shadow : {&shadows.reads, &shadows.writes, &shadows.atomics, &shadows.dirty_lines})
      shadow->thin_out();
  }
}

void GmRaces::Shadows::add(const Series& series) {
  of(series.first.use).add(series);
  if (users) users->add(series);
}

bool GmRaces::Shadows::may_conflict(GmUsers::User user, Use use, Span reach) {
  // The table takes a sixteenth of the allocation, and must cost less than the searches that it saves.
  constexpr int64_t kBytesPerSearch = 16_KiB;
  if (!writes.may_meet(reach) && (use == Use::Atomic || !atomics.may_meet(reach)) &&
      (use == Use::Read || (!reads.may_meet(reach) && !dirty_lines.may_meet(reach)))) {
    return false;
  }
  if (!users) {
    if (++searches * kBytesPerSearch < bytes.end - bytes.begin) return true;
    users.emplace(bytes);
    for (const GmShadow* shadow : {&reads, &writes, &atomics})
      shadow->for_each([this](const Series& series) { users->add(series); });
  }
  return users->may_conflict(user, reach);
}

GmRaces::Shadows& GmRaces::shadows_of(const GlobalMemory::Allocation& allocation) {
  return shadows_.try_emplace(allocation.offset, Span{allocation.offset, allocation.padded_end()}).first->second;
}

void GmRaces::check_log(const GmLog& log, CoreSlot core) {
  std::bitset<GmLog::kMostSeries> alone;
  size_t settled = 0;
  for (size_t i = 0; i < log.series().size(); ++i) {
    const Series& series = log.series()[i];
    if (!stands_alone(series, log)) continue;
    alone.set(i);
    settled += series.count;
  }
  const auto add_whole = [this](const Series& series) {
    shadows_of(*machine_->gm().live_at(series.first.begin())).add(series);
  };
  if (settled == log.accesses().size()) return static_cast<void>(std::ranges::for_each(log.series(), add_whole));
  // A shadow takes series in the order in which they begin.
  std::bitset<GmLog::kMostSeries> added;
  routes_.assign(log.forms().size(), {});
  Access moved;
  for (const GmLog::Logged& logged : log.accesses()) {
    if (!logged.series || !alone[*logged.series]) {
      if (!add_unsearched(logged, log.forms()[logged.form], routes_[logged.form]))
        check(log.expand(logged, moved), core);
    } else if (!added[*logged.series]) {
      add_whole(log.series()[*logged.series]);
      added.set(*logged.series);
    }
  }
}

bool GmRaces::add_unsearched(const GmLog::Logged& logged, const GmLog::Form& form, Route& route) {
  constexpr int64_t kLongestSpan = 4_KiB;
  const Use use = form.access.use;
  const Span bytes{logged.offset, logged.offset + form.access.span};
  if (form.access.rank != 0 || form.access.span > kLongestSpan || !machine_->has_short_path()) return false;
  if (route.allocation == nullptr || bytes.begin < route.allocation->offset || bytes.end > route.allocation->end()) {
    if (!machine_->gm().holds(bytes.begin, form.access.span)) return false;
    route.allocation = machine_->gm().live_at(bytes.begin);
    route.shadows = &shadows_of(*route.allocation);
    route.form = route.shadows->of(use).form_of({form, form.access});
  }
  Shadows& shadows = *route.shadows;
  const GmUsers::User user(use, form);
  const Span reach = GmUsers::reach_of(bytes, form.cached && use != Use::Read);
  if (shadows.may_conflict(user, use, reach)) return false;
  shadows.of(use).add(route.form, logged.offset, logged.index);
  if (shadows.users) shadows.users->add(user, reach);
  if (!logged.dirties_line) return true;
  Series line{form, {raw_ref(Space::GM, reach.begin), "", Use::Write, 0, kCacheLineBytes, kCacheLineBytes}};
  line.where.index = logged.index;
  shadows.dirty_lines.add(line);
  return true;
}

bool GmRaces::stands_alone(const Series& series, const GmLog& log) {
  const Span hull = series.hull();
  const bool writes = series.first.writes();
  const GlobalMemory::Allocation* allocation = machine_->gm().live_at(hull.begin);
  // Two accesses may be a series by chance.
  if (series.count <= 2 || allocation != machine_->gm().live_at(hull.end - 1)) return false;
  if (writes && series.step < series.first.span) return false;
  const auto meets_loose = [&](bool written) { return log.loose(written) && log.loose(written)->meets(hull); };
  const bool meets_log = meets_loose(true) || (writes && meets_loose(false)) ||
                         std::ranges::any_of(log.series(), [&](const Series& other) {
                           return &other != &series && (writes || other.first.writes()) && other.hull().meets(hull);
                         });
  Shadows& shadows = shadows_of(*allocation);
  return !meets_log && !shadows.writes.may_meet(series) &&
         (series.first.use == Use::Atomic || !shadows.atomics.may_meet(series)) &&
         !(writes && (shadows.reads.may_meet(series) || shadows.dirty_lines.may_meet(series)));
}

void GmRaces::check(const GmAccess& made, CoreSlot core) {
  const GlobalMemory& gm = machine_->gm();
  const GlobalMemory::Allocation* allocation = gm.live_at(made.access.begin());
  if (allocation == gm.live_at(made.access.end() - 1)) return check_in(*allocation, {made.access, made, core});
  made.access.for_each_run([&](int64_t begin, int64_t end) {
    const Access run{made.access.at + (begin - made.access.begin()), "", made.access.use, 0, end - begin, end - begin};
    check_in(*gm.live_at(begin), {run, made, core});
  });
}

void GmRaces::check_in(const GlobalMemory::Allocation& allocation, const Subject& subject) {
  Shadows& shadows = shadows_of(allocation);
  check_against(shadows, subject);
  shadows.add(Series::of(subject.access, subject.made, subject.core));
}

void GmRaces::check_unlogged(const GmAccess& made, CoreSlot core) {
  check_against(shadows_of(*machine_->gm().live_at(made.access.begin())), {made.access, made, core});
}

void GmRaces::check_against(Shadows& shadows, const Subject& subject) {
  const Access& access = subject.access;
  Clash worst = Clash::None;
  const auto check_write = [&](const Series& write) {
    // Kernels have every core clear a workspace.
    if (subject.made.zeros && write.zeros) return;
    const Clash clash = check_race(write, subject);
    worst = std::max(worst, clash);
    if (clash == Clash::None && access.reads() && (write.cached || subject.made.fetched))
      check_stale_read(write, subject);
  };
  shadows.writes.for_each_near(hull_of(access), check_write);
  if (access.use != Use::Atomic) shadows.atomics.for_each_near(hull_of(access), check_write);
  if (access.writes()) {
    shadows.reads.for_each_near(hull_of(access), [&](const Series& read) { check_race(read, subject); });
    if (worst != Clash::Race) check_lost_update(shadows, subject, worst == Clash::SameBytes);
  }
}

uint32_t GmRaces::ordered_members(const Series& series, const Subject& subject, const Viewpoint& view) const {
  const Pipe pipe = series.where.pipe;
  const bool own = view.is_own(series.core, series.where.index);
  if (own && pipe == subject.made.where.pipe) {
    if (machine_->chip().generation.in_order_pipes.contains(pipe)) return series.count;
    // The other parts of the subject's own instruction.
    if (series.where.index == subject.made.where.index) return series.count;
  }
  const LocalClock& known = view.progress_of(series.core, series.where.index);
  const bool scalar_read = pipe == Pipe::S && !own && !series.first.writes();
  return series.members_up_to(scalar_read ? std::max(known.issued, known.done[pipe]) : known.done[pipe]);
}

GmRaces::Clash GmRaces::check_race(const Series& series, const Subject& subject) {
  const uint32_t ordered = ordered_members(series, subject, subject.now());
  if (ordered == series.count) return Clash::None;
  const std::optional<Series::Hit> last = series.last_hit(subject.access, ordered, series.count);
  if (!last) return Clash::None;
  std::optional<Series::Hit> harmful = last;
  while (harmful && stored_same_bytes(series, *harmful, subject)) {
    // Where all members have the same bytes, the last stands in for the rest.
    harmful = series.step == 0 ? std::nullopt : series.last_hit(subject.access, ordered, harmful->member);
  }
  report_race(series, harmful.value_or(*last), subject, !harmful);
  return harmful ? Clash::Race : Clash::SameBytes;
}

bool GmRaces::stored_same_bytes(const Series& series, const Series::Hit& hit, const Subject& subject) const {
  if (series.first.use != Use::Write || subject.access.use != Use::Write) return false;
  const Access& present = subject.made.access;
  const Access past = series.member(hit.member).first;
  const Span both{std::max(past.begin(), present.begin()), std::min(past.end(), present.end())};
  const std::byte* gm = machine_->gm().base();
  return cores_[series.core].log->stores().is_in_gm(hit.where, past, both, gm) &&
         cores_[subject.core].log->stores().is_in_gm(subject.made.where, present, both, gm);
}

void GmRaces::report_race(const Series& series, const Series::Hit& hit, const Subject& subject, bool same_bytes) {
  const GmAccess& made = subject.made;
  const bool own = subject.now().is_own(series.core, series.where.index);
  const RaceSide past{*cores_[series.core].core, hit.where, series.first.use, series.first.at.auto_sync, series.block};
  const RaceSide present{*cores_[subject.core].core, made.where, subject.access.use, subject.access.at.auto_sync,
                         made.block};
  // Between like cores, which side ran first says nothing, and must not show. Between a cube core and a vector core
  // it is the best guess at which way a flag is missing.
  const bool alike = past.core.id().kind == present.core.id().kind;
  const bool in_order = own     ? hit.where.index < made.where.index
                        : alike ? rank_in_race(past) <= rank_in_race(present)
                                : true;
  const Race race{in_order ? past : present, in_order ? present : past, Space::GM, hit.bytes, same_bytes};

  Tally* tally = &tally_;
  if (could_be_signalling(series.first, series.zeros) && could_be_signalling(subject.access, made.zeros)) {
    const RaceSide& writer = present.use == Use::Read ? past : present;
    const RaceSide& other = present.use == Use::Read ? present : past;
    Suspect suspect{writer.where.site, other.where.site};
    if (other.use == Use::Read) suspect.reader_and_writer = {other.core.slot(), writer.core.slot()};
    tally = &suspects_[suspect];
  }
  tally->add(
      FindingKind::Race, race.later.where.site, race.earlier.where.site,
      [&] { return describe_race(race, *cores_[subject.core].flags, nullptr); },
      same_bytes ? Severity::Warning : Severity::Error);
}

bool GmRaces::is_excused(const Suspect& suspect) const {
  const auto on_any_core = [this](auto&& holds) {
    return std::any_of(cores_.begin(), cores_.end(), [&](const CoreView& view) { return holds(view.log->polls()); });
  };
  if (!suspect.reader_and_writer) {
    return on_any_core([&](const Polls& polls) {
      return polls.signal_sites().contains(suspect.write) || polls.signal_sites().contains(suspect.other);
    });
  }
  const auto [reader, writer] = *suspect.reader_and_writer;
  return cores_[reader].log->polls().saw_write_of(suspect.other, writer) ||
         on_any_core([&](const Polls& polls) { return polls.is_poll(suspect.other); });
}

void GmRaces::end_launch(Findings& findings) {
  end_round();
  for (auto& [suspect, tally] : suspects_) {
    if (!is_excused(suspect)) tally.move_to(findings);
  }
  for (auto& [line, tally] : shared_lines_) {
    if (!all_blocks_store_alike(line)) tally.move_to(findings);
  }
  tally_.move_to(findings);
  shared_lines_.clear();
  harmless_lines_.clear();
  suspects_.clear();
  shadows_.clear();
}

}  // namespace ascemu::check
