#pragma once

#include <vector>

#include "emu/check/grid_cache.h"
#include "emu/check/pipe_clocks.h"
#include "emu/check/polls.h"
#include "emu/check/scalar_cache.h"
#include "emu/check/series.h"
#include "emu/check/store_digests.h"

namespace ascemu::check {

// One core's side of the GM checks: logs its accesses for the end of the round, and follows its polls and its cache.
class GmLog {
 public:
  GmLog(Tally& tally, PipeClocks& clocks, SmallWrites& small_writes)
      : tally_(tally), clocks_(clocks), small_writes_(small_writes) {}

  void begin_launch();
  void begin_block(const Core& core);
  void flush(const CacheFlush& flush, const Step& step) { cache_.flush(flush, step.id.index); }
  void log(const Access& access, const Step& step, const Core& core);
  void note_marker(const Step& step, const Core& core);
  // See Observer.
  std::vector<OldBytes> doubts(const PendingRead& read, const Core& core) const;
  void note_local_scalar_read(const Step& step) {
    if (polls_.has_copies()) clocks_.receive(Pipe::S, polls_.local_read(step, clocks_.of(Pipe::S)));
  }

  // Those of this round.
  struct Logged {
    int64_t offset = 0;
    uint64_t index = 0;
    // Places in `forms`, and among the clocks. `fetched` counts only if the form is cached.
    uint32_t form = 0;
    uint32_t clock = 0;
    uint32_t fetched = 0;
    bool dirties_line = false;
    // Its place among the series, if it is in one.
    std::optional<uint8_t> series;
  };
  // All that accesses share which differ only in their address and their time.
  struct Form : Maker {
    Access access;
    uint64_t block_start = 0;
  };
  const std::vector<Logged>& accesses() const { return accesses_; }
  const std::vector<Form>& forms() const { return forms_; }
  // `moved` becomes its access.
  GmAccess expand(const Logged& logged, Access& moved) const;
  // The same, as far as they form a few series. Most of these meet nothing, and need no check member by member.
  static constexpr size_t kMostSeries = 32;
  const std::vector<Series>& series() const { return series_; }
  // The hull of the reads, or of the writes, that are in no series.
  const std::optional<Span>& loose(bool writes) const { return loose_[writes ? 1 : 0]; }
  // If the core has written or seen a signal in this round: lower for a core whose turn came earlier.
  std::optional<uint64_t> turn() const { return turn_; }
  void end_round();

  Viewpoint view_from(Pipe pipe, const Core& core) const { return {core.slot(), block_start_, clocks_.of(pipe)}; }
  const ScalarCache& cache() const { return cache_; }
  const Polls& polls() const { return polls_; }
  const StoreDigests& stores() const { return stores_; }

 private:
  static constexpr uint64_t kLastTurn = UINT64_MAX;

  Polls::Writes writes_seen_by(const GmAccess& read, const Core& core);
  void report_cached_poll(const Mention& read, const Core& core);
  uint32_t form_of(const Access& access, const Maker& maker);
  // `latest` is the place of the clock that is likely to be the same, and becomes that of this one.
  uint32_t keep(const Clock& clock, uint32_t& latest);
  // Returns the place of the series that took it in, if one did.
  std::optional<uint8_t> gather(const Access& access, const Maker& maker);

  Tally& tally_;
  PipeClocks& clocks_;
  SmallWrites& small_writes_;
  uint64_t block_start_ = 0;
  std::vector<Logged> accesses_;
  std::vector<Form> forms_;
  std::vector<Clock> kept_clocks_;
  // Guesses: the places of the latest form by site, and of the latest clocks.
  std::array<uint32_t, 64> latest_forms_{};
  EnumArray<Pipe, uint32_t> latest_clocks_;
  uint32_t latest_fetched_ = 0;
  std::vector<Series> series_;
  std::array<std::optional<Span>, 2> loose_;
  ScalarCache cache_;
  GridCache grid_cache_;
  Polls polls_;
  StoreDigests stores_;
  std::optional<uint64_t> turn_;
};

}  // namespace ascemu::check
