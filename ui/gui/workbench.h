#pragma once

#include "ui/gui/panels/breakpoints_panel.h"
#include "ui/gui/panels/buffer_panel.h"
#include "ui/gui/panels/function_panel.h"
#include "ui/gui/panels/source_panel.h"
#include "ui/gui/panels/statistics_panel.h"
#include "ui/gui/panels/timeline_panel.h"

namespace ascemu::gui {

class App;

// The panels of an open trace, and where they lie.
struct Workbench {
  explicit Workbench(std::unique_ptr<debug::Debugger> debugger) : session(std::move(debugger)) {}

  void draw(App& app, const ImRect& screen);
  void draw_area(App& app, Area area, const ImRect& box);

  Session session;
  TimelinePanel timeline{session};
  SourcePanel source{session};
  BufferPanel buffers{session};
  FunctionPanel function{session};
  BreakpointsPanel breakpoints{session};
  StatisticsPanel statistics{session};
};

}  // namespace ascemu::gui
