#pragma once

#include "ui/gui/model/timeline_layout.h"
#include "ui/gui/pane.h"

namespace ascemu::gui {

// Where the parts of the timeline lie on the screen.
struct TimelineGeometry {
  ImRect overview;
  ImRect ruler;
  // The lanes, and their names to the left.
  ImRect plot;
  ImRect gutter;
  TimeWindow window;
  float lane_height = 1;
  float core_gap = 0;
  float scroll = 0;

  float x_of(Cycles time) const { return plot.Min.x + window.x_of(static_cast<double>(time)); }
  Cycles time_at(float x) const { return static_cast<Cycles>(window.time_at(x - plot.Min.x)); }
  ImRect box_of(const debug::Timeline& timeline, const debug::Lane& lane) const;
  // At least a few pixels wide.
  ImRect box_of(const debug::Timeline& timeline, const debug::Instruction& step) const;
  // Null between lanes.
  const debug::Lane* lane_at(const debug::Timeline& timeline, float y) const;
};

struct TimelineLayers {
  bool arrows = true;
  bool critical_path = false;
};

// Draws one frame of the timeline.
class TimelinePainter {
 public:
  TimelinePainter(Session& session, const TimelineGeometry& geometry, TimelineLayers layers)
      : session_(session), timeline_(session.debugger().timeline()), geometry_(geometry), layers_(layers) {}

  void paint();

  // What was under the mouse.
  std::optional<Ordinal> hovered_instruction;
  std::optional<size_t> hovered_finding;

 private:
  void paint_overview();
  void paint_ruler();
  void paint_name(const debug::Lane& lane, const ImRect& box);
  void paint_box(const Box& box, const ImRect& lane);
  void paint_arrows();
  void paint_finding_markers();
  void paint_parties();
  void paint_cursor();

  Session& session_;
  const debug::Timeline& timeline_;
  const TimelineGeometry& geometry_;
  TimelineLayers layers_;
  // Those in view that something released, and whether each stalled its pipe.
  std::vector<std::pair<Ordinal, bool>> released_;
};

}  // namespace ascemu::gui
