#pragma once

#include <array>
#include <vector>

#include "emu/analysis/debug/catalog.h"

namespace ascemu::debug {

// What a pipe does in a stretch of time too short to draw its instructions.
struct Bucket {
  // Of the time, in 255ths.
  uint8_t busy = 0;
  uint8_t stalled = 0;
  // Of the work that takes most of it.
  Kind kind = Kind::Marker;
  bool critical = false;
};

// One pipe of one core. Instructions overlap on a pipe; each has to itself the time from the end of the one before to
// its own end, or less if it starts later. A set has none.
struct Lane {
  CoreSlot core = 0;
  Pipe pipe = Pipe::S;
  // In order, without markers.
  std::vector<Ordinal> steps;
  // When each one's time ends. These ascend.
  std::vector<Cycles> ends;
  // Level i has buckets of 2^(finest + i) cycles.
  uint32_t finest = 0;
  std::vector<std::vector<Bucket>> levels;

  // The first step whose time ends at or after `time`.
  size_t first_from(Cycles time) const;
};

struct Extent {
  Cycles begin = 0;
  Cycles end = 0;

  bool operator==(const Extent&) const = default;
};

// The lanes of one launch, core by core. A pipe that has no instructions has no lane.
class Timeline {
 public:
  Timeline(const Catalog& catalog, const Launch& launch);

  const Launch& launch() const { return launch_; }
  const std::vector<Lane>& lanes() const { return lanes_; }
  const Lane* lane_of(CoreSlot core, Pipe pipe) const;
  // From the first instruction to the end of the last.
  Extent whole() const { return whole_; }
  // All lanes in one, for an overview: the share of the cores on which each kind of work is busy.
  static constexpr size_t kOverviewSlices = 512;
  const std::vector<EnumArray<Kind, float>>& overview() const { return overview_; }
  Cycles overview_slice() const { return ceil_div(whole_.end - whole_.begin, static_cast<Cycles>(kOverviewSlices)); }

  Instruction at(const Lane& lane, size_t step) const { return catalog_.at(lane.steps[step], launch_); }
  Extent extent(const Lane& lane, size_t step) const;
  Extent extent(Ordinal ordinal) const;
  // The time nearest to `time` that has the lane's work up to an instruction on one side, and its later work on the
  // other.
  Cycles frontier(const Lane& lane, Ordinal at, Cycles time) const;
  // The instruction on a core, or on one of its pipes, that began last at or before `time`; failing that, its first.
  std::optional<Ordinal> latest(CoreSlot core, std::optional<Pipe> pipe, Cycles time) const;

 private:
  void summarise(Lane& lane);

  const Catalog& catalog_;
  const Launch& launch_;
  std::vector<Lane> lanes_;
  Extent whole_{INT64_MAX, 0};
  std::vector<EnumArray<Kind, float>> overview_;
};

// Sums over a stretch of time.
struct RangeStatistics {
  struct OfPipe {
    PipeOfKind pipe;
    // Shares of the time, as means over the cores of that kind.
    double busy = 0;
    double stalled = 0;
    uint64_t instructions = 0;
  };
  struct OfLine {
    SourceLine line;
    std::string label;
    uint64_t instructions = 0;
    Cycles busy = 0;
  };

  std::vector<OfPipe> pipes;
  // The busiest first.
  std::vector<OfLine> lines;
};

RangeStatistics statistics_of(const Catalog& catalog, const Timeline& timeline, Extent range);

}  // namespace ascemu::debug
