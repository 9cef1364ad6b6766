#include "emu/check/gm_log.h"

#include <cstring>

#include "emu/machine/scalar_access.h"
#include "isa/model/insn/copy/grid.h"
#include "isa/model/insn/copy/markers.h"
#include "isa/model/insn/copy/scalar_atomic.h"

namespace ascemu::check {
namespace {

bool copies_zeros(const Step& step, const Core& core) {
  bool zeros = step.pipe == Pipe::MTE3;
  for (const Access& source : step.touched) {
    if (source.use != Use::Read) continue;
    const std::byte* bytes = core.memory().at(raw_ref(source.at.space, 0));
    zeros = zeros && bytes[source.begin()] == std::byte{0};
    if (!zeros) break;
    source.for_each_run([&](int64_t begin, int64_t end) {
      zeros =
          zeros && bytes[begin] == std::byte{0} && std::memcmp(bytes + begin, bytes + begin + 1, end - begin - 1) == 0;
    });
  }
  return zeros;
}

}  // namespace

void GmLog::end_round() {
  accesses_.clear();
  forms_.clear();
  kept_clocks_.clear();
  series_.clear();
  loose_ = {};
  turn_.reset();
}

void GmLog::begin_launch() {
  end_round();
  cache_.begin_launch();
  polls_.begin_launch();
  stores_.clear();
}

void GmLog::begin_block(const Core& core) {
  block_start_ = core.issued();
  cache_.begin_block();
  grid_cache_ = {};
  polls_.begin_block();
}

void GmLog::note_marker(const Step& step, const Core& core) {
  if (step.insn.as<PollAhead>() != nullptr) {
    polls_.note_poll_ahead();
  } else if (const auto* verdict = step.insn.as<PollVerdict>()) {
    if (verdict->reread == Reread::FromCache && !polls_.is_poll(step.site)) report_cached_poll(Mention::of(step), core);
    polls_.note_verdict(step.site, *verdict);
  } else if (step.insn.as<GridCacheDrop>() != nullptr) {
    grid_cache_.drop(step.id.index);
  } else if (step.insn.as<Polling>() != nullptr) {
    if (const std::optional<Mention> read = polls_.note_spinning(step)) report_cached_poll(*read, core);
  }
}

void GmLog::report_cached_poll(const Mention& read, const Core& core) {
  tally_.add(FindingKind::StaleCache, read.site, 0, [&] {
    return Finding{.message =
                       "this loop polls GM through the scalar cache without dropping the line, so on the card "
                       "it may never see another core's write",
                   .fix = "call DataCacheCleanAndInvalid on the line inside the loop, or use ReadGmByPassDCache",
                   .parties = {read.on(core)}};
  });
}

std::vector<OldBytes> GmLog::doubts(const PendingRead& read, const Core& core) const {
  const Access& access = *read.access;
  if (!small_writes_.may_meet(access) || access.total_bytes() > kLargestPolledRead) return {};
  const bool known_poll = polls_.is_poll(read.site);
  const uint64_t looked_at = polls_.looked_at(read.site);
  if (polls_.next_is_announced() || (known_poll && looked_at == small_writes_.count())) return {};
  const Clock clock = clocks_.of_next(read.pipe, read.queued_as);
  Polls::Writes seen = small_writes_.unordered_with(access, {core.slot(), block_start_, clock});
  std::ranges::sort(seen, std::greater(), &SmallWrites::Write::number);
  // What is left to doubt of a poll is whether it waits for all of several writes, one of which is new to it.
  if (known_poll && (seen.size() < 2 || seen.front().number <= looked_at)) return {};
  std::vector<OldBytes> old;
  old.reserve(seen.size());
  for (const SmallWrites::Write& write : seen) {
    const std::byte* first = write.replaced.data();
    old.push_back({write.bytes.begin, {first, first + (write.bytes.end - write.bytes.begin)}});
  }
  return old;
}

Polls::Writes GmLog::writes_seen_by(const GmAccess& read, const Core& core) {
  if (!small_writes_.may_meet(read.access) || read.access.total_bytes() > kLargestPolledRead) return {};
  Polls::Writes seen = small_writes_.unordered_with(read.access, {core.slot(), block_start_, read.clock});
  const auto is_new = [this](const SmallWrites::Write& write) { return small_writes_.is_of_this_round(write); };
  if (!turn_ && std::ranges::any_of(seen, is_new)) turn_ = kLastTurn;
  polls_.note_look(read.where.site, small_writes_.count());
  return seen;
}

void GmLog::log(const Access& access, const Step& step, const Core& core) {
  // What a poll learns comes after its own access.
  const uint32_t clock = keep(clocks_.of(step.pipe), latest_clocks_[step.pipe]);
  GmAccess made{access, Mention::of(step), core.block(), block_start_, kept_clocks_[clock]};
  const ScalarAccess* scalar = scalar_access_of(step.insn);
  const bool fresh = scalar != nullptr && (scalar->bypass_cache || cache_.access(made));
  if (step.insn.as<ScalarAtomic>() != nullptr) {
    clocks_.receive(Pipe::S, polls_.atomic_update(made.where, writes_seen_by(made, core)));
  }
  if (access.writes()) {
    made.zeros = access.use == Use::Write && copies_zeros(step, core);
    if (access.use == Use::Write) stores_.add(access, step, core);
    if (access.total_bytes() <= kLargestPolledWrite) {
      turn_ = std::min(turn_.value_or(kLastTurn), small_writes_.add(made, core));
    }
  } else if (scalar != nullptr) {
    clocks_.receive(Pipe::S, polls_.scalar_read(made.where, writes_seen_by(made, core), fresh));
  } else {
    if (step.insn.as<GridCopy>() != nullptr) grid_cache_.access(made);
    polls_.copy_read(made.where, writes_seen_by(made, core));
  }
  const Maker maker{Mention::of(step), core.slot(), made.fetched != nullptr, made.zeros, core.block()};
  Logged& logged = accesses_.emplace_back();
  logged.offset = access.begin();
  logged.index = step.id.index;
  logged.form = form_of(access, maker);
  logged.clock = clock;
  if (maker.cached) logged.fetched = keep(*made.fetched, latest_fetched_);
  logged.dirties_line = made.dirties_line;
  logged.series = gather(access, maker);
}

uint32_t GmLog::keep(const Clock& clock, uint32_t& latest) {
  if (latest < kept_clocks_.size() && kept_clocks_[latest] == clock) return latest;
  kept_clocks_.push_back(clock);
  return latest = kept_clocks_.size() - 1;
}

uint32_t GmLog::form_of(const Access& access, const Maker& maker) {
  uint32_t& latest = latest_forms_[(2 * maker.where.site + (maker.zeros ? 1 : 0)) % latest_forms_.size()];
  if (latest < forms_.size() && forms_[latest].is_same_loop(maker) && is_alike(forms_[latest].access, access))
    return latest;
  forms_.push_back({maker, access, block_start_});
  return latest = forms_.size() - 1;
}

GmAccess GmLog::expand(const Logged& logged, Access& moved) const {
  const Form& form = forms_[logged.form];
  moved = form.access;
  moved.at.offset = logged.offset;
  return {moved,
          {form.where.site, form.where.pipe, logged.index},
          form.block,
          form.block_start,
          kept_clocks_[logged.clock],
          form.cached ? &kept_clocks_[logged.fetched] : nullptr,
          logged.dirties_line,
          form.zeros};
}

std::optional<uint8_t> GmLog::gather(const Access& access, const Maker& maker) {
  // A store through the cache also makes its whole line dirty.
  if (!maker.cached || !access.writes()) {
    const auto last = std::find_if(series_.rbegin(), series_.rend(), [&](const Series& it) {
      return it.where.site == maker.where.site && it.first.bytes == access.bytes;
    });
    if (last != series_.rend() && last->extend(access, maker)) return series_.rend() - last - 1;
    if (series_.size() < kMostSeries) {
      series_.push_back({maker, access});
      return series_.size() - 1;
    }
  }
  // Scalar accesses take whole lines.
  const Span lines{access.begin() / kCacheLineBytes * kCacheLineBytes, round_up(access.end(), kCacheLineBytes)};
  std::optional<Span>& loose = loose_[access.writes() ? 1 : 0];
  loose = loose ? loose->hull_with(lines) : lines;
  return std::nullopt;
}

}  // namespace ascemu::check
