#pragma once

#include <string>

#include "ui/gui/file_dialog.h"
#include "ui/gui/panels/buffer_cells.h"

namespace ascemu::gui {

ASCEMU_ENUM(CellStyle, Values, Hex, Heat)

class BufferPanel {
 public:
  explicit BufferPanel(Session& session) : session_(session), cells_(session) {}

  void draw(Pane& pane, FileDialog& files);

  CellStyle style = CellStyle::Values;

 private:
  void draw_header();
  void draw_place_choosers();
  void draw_format_choosers();
  void draw_map(const ImRect& strip);
  void draw_comparison();
  void draw_legend(CellMarks marks) const;
  void draw_actions(FileDialog& files);

  Session& session_;
  BufferCells cells_;

  // Text that is being typed.
  std::string address_;
  std::string shape_;
  std::string tolerance_;
};

}  // namespace ascemu::gui
