#pragma once

#include <initializer_list>

#include "ui/gui/model/session.h"
#include "ui/gui/widgets.h"

namespace ascemu::gui {

inline constexpr ImGuiWindowFlags kFixedPane = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;

// A panel's frame: a header, into which items go at first, and then a body.
class Pane {
 public:
  // With the area's name as its title.
  Pane(Session& session, Area area, const ImRect& box);
  // With tabs.
  Pane(Session& session, Area area, std::initializer_list<Tab> tabs, const ImRect& box);
  ~Pane();
  Pane(const Pane&) = delete;
  Pane& operator=(const Pane&) = delete;

  // A body that is not padded neither scrolls nor has margins. Returns its box.
  ImRect begin_body(bool padded = true, ImGuiWindowFlags flags = 0);

 private:
  void begin(Session& session, Area area);

  ImRect box_;
  const char* name_ = "";
};

// Divides a box in two along an axis, with a splitter that the user can drag.
std::pair<ImRect, ImRect> split(const char* id, const ImRect& box, ImGuiAxis axis, float& share, float least);

}  // namespace ascemu::gui
