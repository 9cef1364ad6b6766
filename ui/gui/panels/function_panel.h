#pragma once

#include <string>

#include "ui/gui/pane.h"

namespace ascemu::gui {

// The registers of the vector function that the cursor is in: all of them as strips of lanes, and one as numbers.
class FunctionPanel {
 public:
  explicit FunctionPanel(Session& session) : session_(session) {}

  void draw();

 private:
  using Register = BodyView::Register;

  const debug::FunctionCursor& function() const { return *session_.debugger().inside(); }
  // The mask of the instruction at the cursor, if that uses the register.
  const Register* mask_over(const Register& shown) const;
  void choose_register();
  void draw_strip(const Register& shown);
  void draw_lanes(const Register& shown);

  Session& session_;
  std::string chosen_;
  uint64_t moves_ = 0;
  bool hex_ = false;
};

// The instructions around the cursor, for the instruction panel.
void draw_function_listing(Session& session);

}  // namespace ascemu::gui
