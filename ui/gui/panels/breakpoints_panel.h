#pragma once

#include <string>

#include "ui/gui/pane.h"

namespace ascemu::gui {

class BreakpointsPanel {
 public:
  explicit BreakpointsPanel(Session& session) : session_(session) {}

  void draw();

 private:
  void draw_list();
  void draw_filter();
  void draw_adders();

  Session& session_;
  std::string range_;
  std::string filter_;
};

}  // namespace ascemu::gui
