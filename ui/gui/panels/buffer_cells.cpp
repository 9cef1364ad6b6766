#include "ui/gui/panels/buffer_cells.h"

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <utility>

namespace ascemu::gui {
namespace {

std::optional<CellMark> gravest(CellMarks marks) {
  std::optional<CellMark> found;
  for (const CellMark mark : kAll<CellMark>) {
    if (marks.contains(mark)) found = mark;
  }
  return found;
}

void draw_heat_scale(const ImRect& line, const HeatMap& map) {
  const ImRect scale(line.Min.x + px(64), line.Min.y + px(5), line.Min.x + px(164), line.Max.y - px(4));
  draw_text({line.Min, {scale.Min.x - px(6), line.Max.y}}, fmt::format("{:.4g}", map.least), colours().dim,
            look().small, 1);
  for (float x = scale.Min.x; x < scale.Max.x; ++x) {
    fill({x, scale.Min.y, x + 1, scale.Max.y},
         heat_colour(map.least + (map.most - map.least) * (x - scale.Min.x) / scale.GetWidth(), map.least, map.most));
  }
  const int64_t each = map.rows_each * map.columns_each;
  draw_sides(right_of(line, scale.Max.x + px(6)), fmt::format("{:.4g}", map.most), colours().dim,
             each == 1 ? ""
                       : fmt::format("each tile is {} of {} × {}", map.sampled ? "a sample" : "the mean", map.rows_each,
                                     map.columns_each),
             colours().faint, look().small);
}

}  // namespace

ImU32 colour_of(CellMark mark) {
  const Palette& all = colours();
  return EnumArray<CellMark, ImU32>{
      {all.accent, all.cursor, all.faint, all.undefined, all.not_finite, all.severity[Severity::Error]}}[mark];
}

void BufferCells::hover(debug::Matrix::Cell at) {
  const std::optional<CellContents> cell = cells_.at(at.row, at.column);
  if (!cell) return;
  const debug::Debugger& debugger = session_.debugger();
  const debug::Matrix matrix = session_.buffer.matrix();
  const debug::Region& region = *session_.buffer.region();
  const std::string index = region.matrix.columns != 0 ? fmt::format("{}, {}", at.row, at.column)
                                                       : std::to_string(*matrix.index_at(at.row, at.column));
  std::string help =
      fmt::format("{}[{}] = {}\n0x{} at {}", region.name, index,
                  cell->marks.contains(CellMark::Unrecorded) ? "(not recorded)" : cell->value.text(), cell->value.hex(),
                  debug::address_text(cell->place.memory.space, cell->place.bytes.begin));
  if (cell->marks.contains(CellMark::Undefined)) help += "\nUninitialised";
  if (cell->marks.contains(CellMark::Changed))
    help += "\nChanged by " + session_.catalog().label_of(debugger.current());
  if (cell->marks.contains(CellMark::Different))
    help +=
        "\nShould be " + session_.buffer.expectation()->at(at.row * matrix.columns + at.column, matrix.type)->text();
  show_tip(help);
  if (ImGui::IsMouseClicked(0)) session_.select({cell->place, matrix.type});
}

void BufferCells::scroll(const debug::Matrix& matrix, const ImRect& grid, ImVec2 cell_size) {
  const auto rows = std::max<int64_t>(grid.GetHeight() / cell_size.y, 1);
  const auto columns = std::max<int64_t>(grid.GetWidth() / cell_size.x, 1);
  if (std::exchange(scrolled_, matrix.place.bytes).begin != matrix.place.bytes.begin) first_row_ = first_column_ = 0;
  if (const std::optional<int64_t> byte = std::exchange(session_.buffer.to_reveal, std::nullopt)) {
    const debug::Matrix::Cell cell = matrix.cell_of(matrix.index_of_byte(*byte)).value_or(debug::Matrix::Cell{});
    if (cell.row < first_row_ || cell.row >= first_row_ + rows - 1)
      first_row_ = cell.row - std::min<int64_t>(rows / 2, 2);
    if (cell.column < first_column_ || cell.column >= first_column_ + columns) first_column_ = cell.column;
  }
  if (const ImGuiIO& io = ImGui::GetIO(); ImGui::IsWindowHovered() && grid.Contains(io.MousePos)) {
    (io.KeyShift ? first_column_ : first_row_) -= std::lround(io.MouseWheel * 3);
    first_column_ -= std::lround(io.MouseWheelH);
  }
  scrollbar("rows", {grid.GetTR(), grid.Max + ImVec2(px(11), 0)}, ImGuiAxis_Y, first_row_, rows, matrix.rows());
  scrollbar("columns", {grid.GetBL(), grid.Max + ImVec2(0, px(11))}, ImGuiAxis_X, first_column_, columns,
            matrix.columns);
}

void BufferCells::draw_cell(const CellContents& cell, const ImRect& box, std::string_view text) const {
  const std::optional<CellMark> mark = gravest(cell.marks);
  const bool unrecorded = cell.marks.contains(CellMark::Unrecorded);
  const ImRect ground(box.Min, box.Max - ImVec2(1, 1));
  if (mark && !unrecorded) fill(ground, tint(colour_of(*mark), mark <= CellMark::Undefined ? 0.1F : 0.2F));
  const ImU32 ink = mark > CellMark::Changed ? colour_of(*mark)
                    : mark                   ? mix(colours().text, colour_of(*mark), 0.55F)
                    : cell.value.bits == 0   ? colours().dim
                                             : colours().text;
  draw_text({box.Min, box.Max - ImVec2(px(4), 1)}, unrecorded ? "–" : text, ink, look().mono, 1);
  if (const std::optional<debug::Place> disputed = session_.finding_place(); disputed && disputed->meets(cell.place)) {
    fill({ground.Min.x, ground.Max.y - px(1), ground.Max.x, ground.Max.y},
         colours().severity[session_.finding()->severity]);
  }
  if (session_.selected() && session_.selected()->place.meets(cell.place)) outline(ground, colours().accent, px(2));
}

CellMarks BufferCells::draw_values(const ImRect& box, bool hex) {
  BufferView& view = session_.buffer;
  const DType type = view.region()->matrix.type;
  const size_t letters = cell_letters(type, hex);
  const float letter = text_width("0", look().mono);
  const bool has_rows = view.region()->matrix.columns != 0;
  const float labels =
      text_width(std::to_string(has_rows ? view.matrix().rows() : view.matrix().elements()), look().small) + px(10);
  ImRect grid(box.Min + ImVec2(labels, px(16)), box.Max - ImVec2(px(11), 0));
  // Eight in a row are worth a digit each.
  const size_t least_letters = hex || is_whole(type) ? letters : letters - 2;
  const auto fitting = std::max<uint64_t>(grid.GetWidth() / (letter * least_letters + px(6)), 1);
  view.free_columns = static_cast<int64_t>(std::bit_floor(fitting));
  const debug::Matrix matrix = view.matrix();
  const bool all_fit = static_cast<uint64_t>(matrix.columns) <= fitting;
  if (!all_fit) grid.Max.y -= px(11);
  const ImVec2 size(
      ImFloor(std::min(grid.GetWidth() / std::min<int64_t>(matrix.columns, fitting), letter * (letters + 4) + px(6))),
      px(18));
  const auto room = static_cast<size_t>((size.x - px(5)) / letter);
  scroll(matrix, grid, size);

  const int64_t end_row = std::min<int64_t>(first_row_ + grid.GetHeight() / size.y, matrix.rows());
  const int64_t end_column = std::min<int64_t>(first_column_ + grid.GetWidth() / size.x, matrix.columns);
  const bool hovered = canvas("grid", grid);
  cells_.prepare(first_row_, end_row);
  for (int64_t column = first_column_; column < end_column; ++column) {
    const float left = grid.Min.x + size.x * (column - first_column_);
    draw_text({left, box.Min.y, left + size.x - px(4), grid.Min.y}, (has_rows ? "" : "+") + std::to_string(column),
              colours().faint, look().small, 1);
  }
  CellMarks seen;
  for (int64_t row = first_row_; row < end_row; ++row) {
    const float top = grid.Min.y + size.y * (row - first_row_);
    draw_text({box.Min.x, top, grid.Min.x - px(6), top + size.y}, std::to_string(has_rows ? row : row * matrix.columns),
              colours().faint, look().small, 1);
    for (int64_t column = first_column_; column < end_column; ++column) {
      const ImVec2 corner(grid.Min.x + size.x * (column - first_column_), top);

      const std::optional<CellContents> cell = cells_.at(row, column);
      if (!cell) continue;
      draw_cell(*cell, {corner, corner + size}, cell_text(cell->value, hex, room));
      if (const std::optional<CellMark> mark = gravest(cell->marks)) seen = seen | *mark;
      if (hovered && ImRect(corner, corner + size).Contains(ImGui::GetMousePos())) hover({row, column});
    }
  }
  return seen;
}

CellMarks BufferCells::draw_heat_map(const ImRect& box) {
  BufferView& view = session_.buffer;
  const ImRect area(box.Min, box.Max - ImVec2(0, px(20)));
  const double squarish = std::sqrt(static_cast<double>(view.region()->matrix.elements()) * area.GetWidth() /
                                    std::max(area.GetHeight(), 1.0F));
  view.free_columns = static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(std::max(squarish * 1.4, 1.0))));
  const debug::Matrix matrix = view.matrix();
  const auto most_rows = std::max<int64_t>(area.GetHeight() / px(3), 1);
  const auto most_columns = std::max<int64_t>(area.GetWidth() / px(3), 1);
  const std::tuple key(view.revision(), matrix.columns, most_rows, most_columns);
  if (std::exchange(heat_key_, key) != key) heat_ = lay_out_heat_map(cells_, matrix, most_rows, most_columns);
  cells_.prepare(0, matrix.rows());

  const ImVec2 size = ImMin(area.GetSize() / ImVec2(heat_.columns, heat_.rows), {px(40), px(40)});
  const auto box_of = [&](int64_t row, int64_t column) {
    return ImRect(ImFloor(area.Min + size * ImVec2(column, row)),
                  ImFloor(area.Min + size * ImVec2(column + 1, row + 1)));
  };
  CellMarks seen;
  for (int64_t i = 0; i < std::ssize(heat_.tiles); ++i) {
    const HeatMap::Tile& tile = heat_.tiles[i];
    const std::optional<CellMark> mark = gravest(tile.marks);
    const bool marked = mark > CellMark::Changed;
    if (marked) seen = seen | *mark;
    if (!marked && std::isnan(tile.mean)) continue;
    fill(box_of(i / heat_.columns, i % heat_.columns),
         !marked ? heat_colour(tile.mean, heat_.least, heat_.most)
                 : tint(colour_of(*mark), mark <= CellMark::Undefined ? 0.35F : 1));
  }
  if (session_.selected() && session_.selected()->place.meets(matrix.place)) {
    if (const auto cell = matrix.cell_of(matrix.index_of_byte(session_.selected()->place.bytes.begin))) {
      ImRect around = box_of(cell->row / heat_.rows_each, cell->column / heat_.columns_each);
      around.Expand(px(2));
      outline(around, colours().text, px(2));
    }
  }
  draw_heat_scale({area.GetBL(), box.Max}, heat_);
  if (canvas("heat", {area.Min, box_of(heat_.rows - 1, heat_.columns - 1).Max})) {
    const ImVec2 at = (ImGui::GetMousePos() - area.Min) / size * ImVec2(heat_.columns_each, heat_.rows_each);
    hover({std::min<int64_t>(at.y, matrix.rows() - 1), std::min<int64_t>(at.x, matrix.columns - 1)});
    // Back among the values, this is what the user will want to see.
    if (ImGui::IsMouseClicked(0) && session_.selected()) view.to_reveal = session_.selected()->place.bytes.begin;
  }
  return seen;
}

}  // namespace ascemu::gui
