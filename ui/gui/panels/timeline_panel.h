#pragma once

#include <string>

#include "ui/gui/panels/timeline_painter.h"

namespace ascemu::gui {

// Decides which part of the timeline is in view, and takes the mouse.
class TimelinePanel {
 public:
  explicit TimelinePanel(Session& session) : session_(session) {}

  void draw(const ImRect& box);

  // Forward is in, about the cursor if that is in view.
  void zoom(Direction direction);
  void pan(Direction direction);
  void fit() { geometry_.window.fit(timeline().whole()); }
  void focus_search() { wants_search_ = true; }
  const TimeWindow& window() const { return geometry_.window; }

 private:
  const debug::Timeline& timeline() const { return session_.debugger().timeline(); }
  float lanes_height() const;

  void draw_header();
  void lay_out(const ImRect& body);
  void follow_session();
  void show_parties();
  void scroll_to(const ImRect& box);
  void take_overview_input();
  void take_ruler_input(std::optional<size_t> hovered_finding);
  void take_lane_input(std::optional<Ordinal> hovered);
  void zoom_by_wheel();
  void drag_range();
  void describe(Ordinal ordinal) const;

  Session& session_;
  TimelineGeometry geometry_;
  TimelineLayers layers_;
  // Lanes shrink so that more cores fit.
  bool compact_ = false;
  std::string search_;
  bool wants_search_ = false;
  // What the view has been brought up to date with.
  const debug::Launch* launch_ = nullptr;
  uint64_t moves_ = 0;
  uint64_t findings_shown_ = 0;
};

}  // namespace ascemu::gui
