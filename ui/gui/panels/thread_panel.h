#pragma once

#include "ui/gui/pane.h"

namespace ascemu::gui {

// Inside a SIMT function: a row for each thread that makes the instruction at the cursor.
void draw_threads(Session& session);

}  // namespace ascemu::gui
