#pragma once

#include <vector>

#include "emu/check/pipe_clocks.h"
#include "emu/check/polls.h"
#include "emu/check/scalar_cache.h"
#include "emu/check/series.h"

namespace ascemu::check {

// One core's side of the GM checks: logs its accesses for the end of the round, and follows its polls and its cache.
class GmLog {
 public:
  GmLog(Tally& tally, PipeClocks& clocks, SmallWrites& small_writes)
      : tally_(tally), clocks_(clocks), small_writes_(small_writes), polls_(small_writes) {}

  void begin_launch();
  void begin_block(const Core& core);
  void flush(const CacheFlush& flush, const Step& step) { cache_.flush(flush, step.id.index); }
  void log(const Access& access, const Step& step, const Core& core);
  void note_spinning(const Step& polling, const Core& core);
  void note_local_scalar_read(const Step& step) {
    clocks_.receive(Pipe::S, polls_.local_read(step, clocks_.of(Pipe::S)));
  }

  // Those of this round.
  const std::vector<GmAccess>& accesses() const { return accesses_; }
  // The same, as far as they form a few series. Most of these meet nothing, and need no check member by member.
  static constexpr size_t kMostSeries = 32;
  const std::vector<Series>& series() const { return series_; }
  // The hull of the reads, or of the writes, that are in no series.
  const std::optional<Span>& loose(bool writes) const { return loose_[writes ? 1 : 0]; }
  void end_round();

  const ScalarCache& cache() const { return cache_; }
  const Polls& polls() const { return polls_; }

 private:
  // Returns the place of the series that took it in, if one did.
  std::optional<uint8_t> gather(const Access& access, const Maker& maker);

  Tally& tally_;
  PipeClocks& clocks_;
  SmallWrites& small_writes_;
  uint64_t block_start_ = 0;
  std::vector<GmAccess> accesses_;
  std::vector<Series> series_;
  std::array<std::optional<Span>, 2> loose_;
  ScalarCache cache_;
  Polls polls_;
};

}  // namespace ascemu::check
