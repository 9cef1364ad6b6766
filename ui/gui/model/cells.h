#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ui/gui/model/buffer_view.h"

// What the value grid and the heat map draw.

namespace ascemu::gui {

// In rising order of how much each matters.
ASCEMU_ENUM(CellMark, Written, Changed, Unrecorded, Undefined, NotFinite, Different)
using CellMarks = EnumSet<CellMark>;

struct CellContents {
  debug::Place place;
  Value value;
  CellMarks marks;
};

// Reads cells of the buffer view, and keeps the marks of the bytes that it was last asked to prepare.
class CellReader {
 public:
  CellReader(debug::Debugger& debugger, const BufferView& view) : debugger_(debugger), view_(view) {}

  // Before reading any of these rows.
  void prepare(int64_t first_row, int64_t end_row);
  std::optional<CellContents> at(int64_t row, int64_t column) const;

 private:
  debug::Debugger& debugger_;
  const BufferView& view_;
  debug::Matrix matrix_;
  const std::byte* bytes_ = nullptr;
  const debug::Expectation* expected_ = nullptr;
  uint64_t revision_ = 0;
  debug::Span prepared_;
  debug::Marks marks_;
};

// A matrix, shrunk if need be so that each tile stands for several elements.
struct HeatMap {
  struct Tile {
    // Of the finite, initialised values; NaN if there is none.
    float mean = 0;
    CellMarks marks;
  };

  int64_t rows_each = 1;
  int64_t columns_each = 1;
  int64_t rows = 0;
  int64_t columns = 0;
  std::vector<Tile> tiles;
  double least = 0;
  double most = 0;
  // It is so large that only some elements of each tile were read.
  bool sampled = false;
};

HeatMap lay_out_heat_map(CellReader& cells, const debug::Matrix& matrix, int64_t most_rows, int64_t most_columns);

// A value in at most `letters` characters, with fewer digits if it must.
std::string cell_text(Value value, bool hex, size_t letters);
size_t cell_letters(DType type, bool hex);

}  // namespace ascemu::gui
