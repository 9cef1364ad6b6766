#pragma once

#include "emu/timing/advice.h"
#include "ui/gui/pane.h"

namespace ascemu::gui {

// Where the time goes, in the range that is dragged out on the timeline or else in the whole launch.
class StatisticsPanel {
 public:
  explicit StatisticsPanel(Session& session) : session_(session) {}

  void draw();

 private:
  void draw_advice() const;
  void draw_pipe_shares() const;
  void draw_busiest_lines() const;

  Session& session_;
  // What `statistics_` is of.
  const debug::Launch* launch_ = nullptr;
  debug::Extent range_;
  debug::RangeStatistics statistics_;
  std::vector<Advice> advice_;
};

}  // namespace ascemu::gui
