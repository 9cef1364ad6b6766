#include "ui/gui/model/cells.h"

#include <fmt/core.h>

#include <cmath>

namespace ascemu::gui {

void CellReader::prepare(int64_t first_row, int64_t end_row) {
  // So that scrolling seldom needs new marks.
  constexpr int64_t kMargin = 32_KiB;
  matrix_ = view_.matrix();
  bytes_ = view_.bytes();
  expected_ = view_.expectation();
  const debug::Span whole = matrix_.place.bytes;
  debug::Span wanted = whole;
  if (matrix_.layout == debug::Layout::ND) {
    wanted = {matrix_.place_of(first_row * matrix_.columns).bytes.begin,
              std::min(matrix_.place_of(end_row * matrix_.columns).bytes.end, whole.end)};
  }
  if (revision_ == view_.revision() && prepared_.begin <= wanted.begin && wanted.end <= prepared_.end) return;
  revision_ = view_.revision();
  prepared_ = {std::max(wanted.begin - kMargin, whole.begin), std::min(wanted.end + kMargin, whole.end)};
  marks_ = debugger_.marks({matrix_.place.memory, prepared_});
}

std::optional<CellContents> CellReader::at(int64_t row, int64_t column) const {
  const std::optional<int64_t> index = matrix_.index_at(row, column);
  if (!index) return std::nullopt;
  CellContents cell{matrix_.place_of(*index), Value::read(bytes_, matrix_.type, *index)};
  const auto mark_if = [&cell](bool holds, CellMark mark) { cell.marks = holds ? cell.marks | mark : cell.marks; };
  mark_if(marks_.written.any(cell.place.bytes), CellMark::Written);
  mark_if(marks_.changed.any(cell.place.bytes), CellMark::Changed);
  mark_if(marks_.states.unrecorded.any(cell.place.bytes), CellMark::Unrecorded);
  mark_if(marks_.states.undefined.any(cell.place.bytes), CellMark::Undefined);
  mark_if(!std::isfinite(cell.value.number()), CellMark::NotFinite);
  mark_if(expected_ != nullptr && expected_->differs(row * matrix_.columns + column, cell.value), CellMark::Different);
  return cell;
}

HeatMap lay_out_heat_map(CellReader& cells, const debug::Matrix& matrix, int64_t most_rows, int64_t most_columns) {
  constexpr int64_t kMostRead = int64_t{1} << 21;
  const int64_t rows = std::max<int64_t>(matrix.rows(), 1);
  HeatMap map{ceil_div(rows, most_rows), ceil_div(matrix.columns, most_columns)};
  map.rows = ceil_div(rows, map.rows_each);
  map.columns = ceil_div(matrix.columns, map.columns_each);
  map.least = INFINITY;
  map.most = -INFINITY;
  const int64_t per_tile = map.rows_each * map.columns_each;
  const int64_t stride = ceil_div(rows * matrix.columns, kMostRead) | 1;
  map.sampled = stride > 1;
  cells.prepare(0, rows);
  for (int64_t tile = 0; tile < map.rows * map.columns; ++tile) {
    double sum = 0;
    int64_t count = 0;
    CellMarks marks;
    for (int64_t i = 0; i < per_tile; i += stride) {
      const int64_t row = tile / map.columns * map.rows_each + i / map.columns_each;
      const int64_t column = tile % map.columns * map.columns_each + i % map.columns_each;
      const std::optional<CellContents> cell =
          row < rows && column < matrix.columns ? cells.at(row, column) : std::nullopt;
      if (!cell) continue;
      marks = marks | cell->marks;
      if (cell->marks.contains(CellMark::Undefined) || cell->marks.contains(CellMark::Unrecorded) ||
          cell->marks.contains(CellMark::NotFinite))
        continue;
      const double number = cell->value.number();
      sum += number;
      ++count;
      map.least = std::min(map.least, number);
      map.most = std::max(map.most, number);
    }
    map.tiles.push_back({count == 0 ? NAN : static_cast<float>(sum / static_cast<double>(count)), marks});
  }
  if (map.least > map.most) map.least = map.most = 0;
  return map;
}

size_t cell_letters(DType type, bool hex) {
  if (hex) return std::max(bits_of(type) / 4, 2U);
  if (kComplexTypes.contains(type)) return 16;
  if (!is_whole(type)) return bits_of(type) <= 16 ? 7 : 8;
  return bits_of(type) <= 8 ? 4 : bits_of(type) == 16 ? 6 : bits_of(type) == 32 ? 8 : 12;
}

std::string cell_text(Value value, bool hex, size_t letters) {
  // More digits would only crowd the cells, and the tooltip has them all.
  constexpr size_t kMostFloatLetters = 9;
  if (!hex && is_float(value.type)) letters = std::min(letters, kMostFloatLetters);
  std::string text = hex ? value.hex() : value.text();
  if (kComplexTypes.contains(value.type) && text.size() > letters) return text.substr(0, letters - 1) + "…";
  for (int digits = static_cast<int>(letters); text.size() > letters && digits > 0; --digits) {
    text = fmt::format("{:.{}g}", value.number(), digits);
    if (text.size() <= letters && text.find('e') == text.npos) break;
    // 1.0e+08 is written 1.0e8.
    text = fmt::format("{:.{}e}", value.number(), digits - 1);
    const size_t exponent = text.find('e');
    if (exponent != text.npos)
      text = text.substr(0, exponent + 1) + std::to_string(std::stoi(text.substr(exponent + 1)));
  }
  return text;
}

}  // namespace ascemu::gui
