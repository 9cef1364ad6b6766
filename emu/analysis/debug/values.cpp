#include "emu/analysis/debug/values.h"

#include "emu/data/element_type.h"
#include "isa/model/insn/cube/fractals.h"

namespace ascemu::debug {

std::optional<DType> parse_type(std::string_view name) {
  const ElementType* type = find_element_type(name);
  return type != nullptr ? dtype_of_element(*type) : std::nullopt;
}

int64_t Matrix::line() const { return place.memory.space == Space::L0C ? kStripColumns : line_elements(type); }

int64_t Matrix::rows() const {
  if (stated_rows != 0) return stated_rows;
  if (layout == Layout::ND) return ceil_div(elements(), columns);
  const int64_t tall = layout == Layout::Zn ? line() : kFractalRows;
  const int64_t wide = layout == Layout::Zn ? kFractalRows : line();
  return std::max<int64_t>(elements() / (round_up(columns, wide) * tall), 1) * tall;
}

std::optional<int64_t> Matrix::index_at(int64_t row, int64_t column) const {
  const int64_t c0 = line();
  int64_t index = row * columns + column;
  switch (layout) {
    case Layout::ND: break;
    case Layout::Nz: index = (column / c0 * round_up(rows(), kFractalRows) + row) * c0 + column % c0; break;
    case Layout::Zn: index = (row / c0 * round_up(columns, kFractalRows) + column) * c0 + row % c0; break;
    case Layout::Zz:
      index = ((row / kFractalRows * ceil_div(columns, c0) + column / c0) * kFractalRows + row % kFractalRows) * c0 +
              column % c0;
      break;
  }
  return index < elements() ? std::optional(index) : std::nullopt;
}

std::optional<Matrix::Cell> Matrix::cell_of(int64_t index) const {
  const int64_t c0 = line();
  const int64_t lines = index / c0;
  Cell cell{index / columns, index % columns};
  if (layout == Layout::Nz) {
    const int64_t height = round_up(rows(), kFractalRows);
    cell = {lines % height, lines / height * c0 + index % c0};
  } else if (layout == Layout::Zn) {
    const int64_t width = round_up(columns, kFractalRows);
    cell = {lines / width * c0 + index % c0, lines % width};
  } else if (layout == Layout::Zz) {
    const int64_t across = ceil_div(columns, c0);
    const int64_t fractal = lines / kFractalRows;
    cell = {fractal / across * kFractalRows + lines % kFractalRows, fractal % across * c0 + index % c0};
  }
  const bool inside = index >= 0 && index < elements() && cell.row < rows() && cell.column < columns;
  return inside ? std::optional(cell) : std::nullopt;
}

Place Matrix::place_of(int64_t index) const {
  const int64_t begin = place.bytes.begin + index * bits_of(type) / 8;
  return {place.memory, {begin, begin + bytes_of(type)}};
}

}  // namespace ascemu::debug
