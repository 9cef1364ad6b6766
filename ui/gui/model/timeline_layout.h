#pragma once

#include <optional>
#include <string>
#include <vector>

#include "emu/analysis/debug/timeline.h"

// Turns lanes into boxes. The cost follows the width in pixels, not the number of instructions.

namespace ascemu::gui {

// The stretch of time that is shown across `width` pixels.
struct TimeWindow {
  double begin = 0;
  double end = 1;
  float width = 1;

  double cycles_per_pixel() const { return (end - begin) / width; }
  double time_at(float x) const { return begin + x * cycles_per_pixel(); }
  // Times far outside are drawn in a little, so that floats stay exact.
  float x_of(double time) const;

  // These keep it near `whole`.
  void zoom(double factor, double around, debug::Extent whole);
  void pan(double cycles, debug::Extent whole);
  // With a margin.
  void fit(debug::Extent shown);
};

struct Box {
  // A Tick is a set, or a wait that holds nothing up.
  enum class Shape : uint8_t { Work, Stall, Tick };

  float left = 0;
  float right = 0;
  Shape shape = Shape::Work;
  debug::Kind kind = debug::Kind::Marker;
  // For many instructions in one box: how many quarters of the time they fill.
  uint8_t quarters = 4;
  bool critical = false;
  // The recorded run had not got to it at the cursor.
  bool ahead = false;
  // Nothing if it stands for many.
  std::optional<debug::Ordinal> instruction;
};

// From left to right, but for ticks.
void lay_out_lane(const debug::Timeline& timeline, const debug::Lane& lane, const TimeWindow& window,
                  debug::Ordinal cursor, std::vector<Box>& boxes);

struct RulerMark {
  float x = 0;
  std::string label;
};

// At round times, at least `spacing` pixels apart.
std::vector<RulerMark> lay_out_ruler(const TimeWindow& window, uint32_t mhz, float spacing);

// "37.2 ns", "1.25 µs".
std::string time_text(double cycles, uint32_t mhz);

}  // namespace ascemu::gui
