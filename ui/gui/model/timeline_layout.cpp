#include "ui/gui/model/timeline_layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace ascemu::gui {
namespace {

// Instructions that are on average narrower than this are summed up.
constexpr float kLeastPixelsEach = 4;
constexpr float kLeastPixelsForTicks = 10;

void lay_out_buckets(const debug::Lane& lane, size_t level, const TimeWindow& window, Cycles executed_until,
                     std::vector<Box>& boxes) {
  const std::vector<debug::Bucket>& buckets = lane.levels[level];
  const Cycles cycles = Cycles{1} << (lane.finest + level);
  const auto first = static_cast<int64_t>(std::max(window.begin, 0.0)) / cycles;
  const int64_t end = std::min<int64_t>(static_cast<int64_t>(window.end) / cycles + 1, buckets.size());
  const auto step = static_cast<float>(static_cast<double>(cycles) / window.cycles_per_pixel());
  float left = window.x_of(static_cast<double>(first * cycles));
  int64_t open_until = -1;
  for (int64_t i = first; i < end; ++i, left += step) {
    const debug::Bucket& bucket = buckets[i];
    if (bucket.busy == 0 && bucket.stalled == 0) continue;
    const Box box{left,
                  left + step,
                  bucket.busy != 0 ? Box::Shape::Work : Box::Shape::Stall,
                  bucket.kind,
                  static_cast<uint8_t>(bucket.busy / 64 + 1),
                  bucket.critical,
                  i * cycles >= executed_until};
    const auto look_of = [](const Box& it) { return std::tie(it.shape, it.kind, it.quarters, it.critical, it.ahead); };
    if (open_until == i && look_of(boxes.back()) == look_of(box)) {
      boxes.back().right = box.right;
    } else {
      boxes.push_back(box);
    }
    open_until = i + 1;
  }
}

}  // namespace

float TimeWindow::x_of(double time) const {
  return static_cast<float>(std::clamp<double>((time - begin) / cycles_per_pixel(), -width, 2 * width));
}

void TimeWindow::zoom(double factor, double around, debug::Extent whole) {
  constexpr double kLeastCycles = 16;
  const double most = std::max(static_cast<double>(whole.end - whole.begin) * 1.25, kLeastCycles);
  factor = std::clamp((end - begin) * factor, kLeastCycles, most) / (end - begin);
  begin = around + (begin - around) * factor;
  end = around + (end - around) * factor;
  pan(0, whole);
}

void TimeWindow::pan(double cycles, debug::Extent whole) {
  const double middle = (begin + end) / 2;
  const double moved = std::clamp<double>(middle + cycles, whole.begin, whole.end) - middle;
  begin += moved;
  end += moved;
}

void TimeWindow::fit(debug::Extent shown) {
  const double margin = std::max(static_cast<double>(shown.end - shown.begin) * 0.02, 8.0);
  begin = static_cast<double>(shown.begin) - margin;
  end = static_cast<double>(shown.end) + margin;
}

void lay_out_lane(const debug::Timeline& timeline, const debug::Lane& lane, const TimeWindow& window,
                  debug::Ordinal cursor, std::vector<Box>& boxes) {
  const size_t first = lane.first_from(static_cast<Cycles>(window.begin));
  const size_t end = std::min(lane.first_from(static_cast<Cycles>(window.end) + 1) + 1, lane.steps.size());
  const float pixels_each = window.width / static_cast<float>(std::max(end, first + 1) - first);
  const double level = std::floor(std::log2(window.cycles_per_pixel() * 2 * kLeastPixelsEach)) - lane.finest;
  if (pixels_each < kLeastPixelsEach && level >= 0) {
    const size_t executed = std::upper_bound(lane.steps.begin(), lane.steps.end(), cursor) - lane.steps.begin();
    return lay_out_buckets(lane, std::min(static_cast<size_t>(level), lane.levels.size() - 1), window,
                           executed == 0 ? 0 : lane.ends[executed - 1], boxes);
  }
  for (size_t i = first; i < end; ++i) {
    const debug::Instruction step = timeline.at(lane, i);
    const debug::Extent extent = timeline.extent(lane, i);
    Box box{window.x_of(static_cast<double>(extent.begin)),
            window.x_of(static_cast<double>(extent.end)),
            Box::Shape::Work,
            step.entry.kind,
            4,
            step.time.critical,
            step.ordinal > cursor,
            step.ordinal};
    if (step.time.role != StepTime::Role::Work || step.entry.fate == debug::Fate::Pending) {
      box.shape = box.right - box.left >= 1 ? Box::Shape::Stall : Box::Shape::Tick;
    }
    if (box.shape != Box::Shape::Tick || pixels_each >= kLeastPixelsForTicks) boxes.push_back(box);
    // A burst that is finer than the finest buckets gets one box for every other pixel.
    if (pixels_each < 1 && box.shape == Box::Shape::Work && box.right - box.left < 2) {
      boxes.back().right = box.left + 2;
      i = std::max(lane.first_from(static_cast<Cycles>(window.time_at(box.left + 2))), i + 1) - 1;
    }
  }
}

std::vector<RulerMark> lay_out_ruler(const TimeWindow& window, uint32_t mhz, float spacing) {
  const double least_us = window.cycles_per_pixel() * spacing / mhz;
  const double decade = std::pow(10, std::floor(std::log10(least_us)));
  const double step = decade * (least_us <= 2 * decade ? 2 : least_us <= 5 * decade ? 5 : 10);
  const double unit = step >= 100 ? 1000 : 1;
  const int digits = std::max(0, static_cast<int>(std::ceil(-std::log10(step / unit) - 1e-9)));
  std::vector<RulerMark> marks;
  for (auto i = static_cast<int64_t>(std::max(window.begin, 0.0) / mhz / step); i * step * mhz <= window.end; ++i) {
    marks.push_back(
        {window.x_of(i * step * mhz), fmt::format("{:.{}f} {}", i * step / unit, digits, unit == 1 ? "µs" : "ms")});
  }
  return marks;
}

std::string time_text(double cycles, uint32_t mhz) {
  const double us = cycles / mhz;
  if (us < 1) return fmt::format("{:.{}f} ns", us * 1000, us < 0.1 && us != 0 ? 1 : 0);
  return us < 1000 ? fmt::format("{:.3f} µs", us) : fmt::format("{:.3f} ms", us / 1000);
}

}  // namespace ascemu::gui
