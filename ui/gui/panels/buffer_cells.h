#pragma once

#include "ui/gui/model/cells.h"
#include "ui/gui/pane.h"

namespace ascemu::gui {

// The elements of the buffer view, as numbers or as colours. Both return the marks that they have drawn.
class BufferCells {
 public:
  explicit BufferCells(Session& session) : session_(session), cells_(session.debugger(), session.buffer) {}

  CellMarks draw_values(const ImRect& box, bool hex);
  CellMarks draw_heat_map(const ImRect& box);

 private:
  void scroll(const debug::Matrix& matrix, const ImRect& grid, ImVec2 cell_size);
  void draw_cell(const CellContents& cell, const ImRect& box, std::string_view text) const;
  // Describes the cell, and selects it on a click.
  void hover(debug::Matrix::Cell cell);

  Session& session_;
  CellReader cells_;
  // The region that has been scrolled, and how far.
  debug::Span scrolled_;
  int64_t first_row_ = 0;
  int64_t first_column_ = 0;
  HeatMap heat_;
  // The revision of the view and the most rows and columns that `heat_` was made for.
  std::tuple<uint64_t, int64_t, int64_t, int64_t> heat_key_;
};

ImU32 colour_of(CellMark mark);

}  // namespace ascemu::gui
