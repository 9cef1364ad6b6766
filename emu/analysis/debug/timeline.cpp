#include "emu/analysis/debug/timeline.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace ascemu::debug {
namespace {

using Role = StepTime::Role;

// Calls visit(slice, cycles) for the slices of `width` cycles that an extent covers.
template <class Visit>
void for_each_slice(Extent extent, Cycles width, Visit&& visit) {
  for (Cycles slice = extent.begin / width; slice * width < extent.end; ++slice) {
    visit(slice, std::min(extent.end, (slice + 1) * width) - std::max(extent.begin, slice * width));
  }
}

Bucket merged(const Bucket& one, const Bucket& other) {
  return {static_cast<uint8_t>((one.busy + other.busy + 1) / 2),
          static_cast<uint8_t>((one.stalled + other.stalled + 1) / 2), one.busy >= other.busy ? one.kind : other.kind,
          one.critical || other.critical};
}

}  // namespace

size_t Lane::first_from(Cycles time) const { return std::lower_bound(ends.begin(), ends.end(), time) - ends.begin(); }

Timeline::Timeline(const Catalog& catalog, const Launch& launch)
    : catalog_(catalog), launch_(launch), overview_(kOverviewSlices) {
  for (size_t slot = 0; slot < launch.cores.size(); ++slot) {
    EnumArray<Pipe, Lane> lanes;
    const std::vector<StepTime>& steps = launch.timing.cores[slot].steps;
    for (size_t i = 0; i < steps.size(); ++i) {
      const StepTime& step = steps[i];
      whole_ = {std::min(whole_.begin, step.issue), std::max(whole_.end, step.end())};
      if (step.role == Role::Marker) continue;
      Lane& lane = lanes[step.pipe];
      lane.steps.push_back(launch.cores[slot].ordinals[i]);
      lane.ends.push_back(
          std::max(lane.ends.empty() ? 0 : lane.ends.back(), step.role == Role::Signal ? step.start() : step.end()));
    }
    // In the order in which data flows.
    for (const Pipe pipe : {Pipe::S, Pipe::MTE2, Pipe::MTE1, Pipe::M, Pipe::V, Pipe::FIX, Pipe::MTE3}) {
      if (lanes[pipe].steps.empty() && pipe != Pipe::S) continue;
      Lane& lane = lanes_.emplace_back(std::move(lanes[pipe]));
      lane.core = slot;
      lane.pipe = pipe;
    }
  }
  whole_.end = std::max(whole_.end, whole_.begin + 1);
  for (Lane& lane : lanes_) summarise(lane);
}

void Timeline::summarise(Lane& lane) {
  constexpr size_t kStepsPerBucket = 2;
  const uint64_t buckets = lane.steps.size() / kStepsPerBucket + 1;
  lane.finest = std::bit_width(static_cast<uint64_t>(whole_.end) / buckets);
  const Cycles width = Cycles{1} << lane.finest;
  struct Sums {
    float busy = 0;
    float stalled = 0;
    Cycles longest = 0;
  };
  std::vector<Sums> sums(whole_.end / width + 1);
  std::vector<Bucket> level(sums.size());
  const Cycles slice_width = overview_slice();
  const float share = 1.0F / static_cast<float>(slice_width * launch_.timing.count(launch_.cores[lane.core].id.kind));

  for (size_t i = 0; i < lane.steps.size(); ++i) {
    const Instruction step = at(lane, i);
    const Extent own = extent(lane, i);
    const bool works = step.time.role == Role::Work;
    for_each_slice(own, width, [&](Cycles bucket, Cycles cycles) {
      (works ? sums[bucket].busy : sums[bucket].stalled) += static_cast<float>(cycles);
      if (!works) return;
      level[bucket].critical = level[bucket].critical || step.time.critical;
      if (cycles > sums[bucket].longest) level[bucket].kind = step.entry.kind;
      sums[bucket].longest = std::max(sums[bucket].longest, cycles);
    });
    if (!works) continue;
    for_each_slice({own.begin - whole_.begin, own.end - whole_.begin}, slice_width, [&](Cycles slice, Cycles cycles) {
      overview_[slice][step.entry.kind] += static_cast<float>(cycles) * share;
    });
  }
  const auto part = [width](float cycles) { return std::min<float>(std::ceil(cycles / width * UINT8_MAX), UINT8_MAX); };
  for (size_t i = 0; i < level.size(); ++i) {
    level[i].busy = part(sums[i].busy);
    level[i].stalled = part(sums[i].stalled);
  }
  lane.levels.push_back(std::move(level));
  while (lane.levels.back().size() > 1) {
    const std::vector<Bucket>& fine = lane.levels.back();
    std::vector<Bucket> coarse(ceil_div(fine.size(), 2));
    for (size_t i = 0; i < coarse.size(); ++i)
      coarse[i] = merged(fine[2 * i], fine[std::min(2 * i + 1, fine.size() - 1)]);
    lane.levels.push_back(std::move(coarse));
  }
}

const Lane* Timeline::lane_of(CoreSlot core, Pipe pipe) const {
  auto lane = std::partition_point(lanes_.begin(), lanes_.end(), [core](const Lane& it) { return it.core < core; });
  while (lane != lanes_.end() && lane->core == core && lane->pipe != pipe) ++lane;
  return lane != lanes_.end() && lane->core == core ? &*lane : nullptr;
}

Extent Timeline::extent(const Lane& lane, size_t step) const {
  const StepTime& time = at(lane, step).time;
  if (time.role == Role::Signal) return {time.end(), time.end()};
  return {std::max(time.start(), step == 0 ? 0 : lane.ends[step - 1]), lane.ends[step]};
}

Extent Timeline::extent(Ordinal ordinal) const {
  const Instruction step = catalog_.at(ordinal, launch_);
  if (step.time.role == Role::Marker) return {step.time.start(), step.time.start()};
  const Lane& lane = *lane_of(step.entry.core, step.time.pipe);
  const auto found = std::partition_point(lane.steps.begin(), lane.steps.end(), [&](Ordinal other) {
    return catalog_.entries[other].index < step.entry.index;
  });
  return extent(lane, found - lane.steps.begin());
}

Cycles Timeline::frontier(const Lane& lane, Ordinal at, Cycles time) const {
  // Waits change no memory, so the line may run through them.
  const auto is_work = [this](Ordinal it) {
    const Instruction step = catalog_.at(it, launch_);
    return step.time.role == Role::Work && step.entry.fate == Fate::Executed;
  };
  const auto later = std::upper_bound(lane.steps.begin(), lane.steps.end(), at);
  const auto next = std::find_if(later, lane.steps.end(), is_work);
  if (next != lane.steps.end()) time = std::min(time, extent(lane, next - lane.steps.begin()).begin);
  const auto last = std::find_if(std::reverse_iterator(later), lane.steps.rend(), is_work);
  return last == lane.steps.rend() ? time : std::max(time, lane.ends[lane.steps.rend() - last - 1]);
}

std::optional<Ordinal> Timeline::latest(CoreSlot core, std::optional<Pipe> pipe, Cycles time) const {
  std::optional<Ordinal> best;
  Cycles best_begin = -1;
  for (const Lane& lane : lanes_) {
    if (lane.core != core || pipe.value_or(lane.pipe) != lane.pipe || lane.steps.empty()) continue;
    size_t step = std::min(lane.first_from(time + 1), lane.steps.size() - 1);
    while (step != 0 && extent(lane, step).begin > time) --step;
    const Cycles begin = extent(lane, step).begin;
    if (best && (begin > time || begin <= best_begin)) continue;
    best = lane.steps[step];
    best_begin = begin > time ? -1 : begin;
  }
  const std::vector<Ordinal>& all = launch_.cores[core].ordinals;
  return best || all.empty() ? best : all.front();
}

RangeStatistics statistics_of(const Catalog& catalog, const Timeline& timeline, Extent range) {
  struct Sum {
    uint64_t count = 0;
    Cycles busy = 0;
    Ordinal sample = 0;
  };
  std::vector<Sum> sites(catalog.sources.sites());
  RangeStatistics result;
  const Launch& launch = timeline.launch();
  for (const Lane& lane : timeline.lanes()) {
    const PipeOfKind key{launch.cores[lane.core].id.kind, lane.pipe};
    auto row = std::find_if(result.pipes.begin(), result.pipes.end(), [&](const auto& it) { return it.pipe == key; });
    if (row == result.pipes.end()) row = result.pipes.insert(row, {key});
    const auto whole =
        static_cast<double>(std::max<Cycles>(range.end - range.begin, 1) * launch.timing.count(key.kind));
    for (size_t i = lane.first_from(range.begin); i < lane.steps.size() && (i == 0 || lane.ends[i - 1] <= range.end);
         ++i) {
      const Extent own = timeline.extent(lane, i);
      const Cycles cycles = std::min(own.end, range.end) - std::max(own.begin, range.begin);
      if (cycles < 0) continue;
      const StepTime& time = timeline.at(lane, i).time;
      ++row->instructions;
      (time.role == Role::Work ? row->busy : row->stalled) += static_cast<double>(cycles) / whole;
      if (time.role != Role::Work || time.site >= sites.size()) continue;
      sites[time.site] = {sites[time.site].count + 1, sites[time.site].busy + cycles, lane.steps[i]};
    }
  }
  std::map<SourceLine, RangeStatistics::OfLine> lines;
  for (SiteId site = 0; site < sites.size(); ++site) {
    if (sites[site].count == 0) continue;
    const SourceLine line = catalog.sources.site(site).line();
    RangeStatistics::OfLine& sum = lines[line];
    const std::string& api = catalog.sources.site(site).api;
    sum = {line, api.empty() ? catalog.at(sites[site].sample, launch).mnemonic() : api,
           sum.instructions + sites[site].count, sum.busy + sites[site].busy};
  }
  for (const auto& [line, sum] : lines) result.lines.push_back(sum);
  std::sort(result.lines.begin(), result.lines.end(), [](const auto& one, const auto& other) {
    return std::tie(other.busy, one.line) < std::tie(one.busy, other.line);
  });
  return result;
}

}  // namespace ascemu::debug
