#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "emu/analysis/debug/place.h"
#include "emu/data/value.h"

namespace ascemu::debug {

// "half", "f16" or "float16", in any letter case.
std::optional<DType> parse_type(std::string_view name);

// How a matrix lies in memory. The capital is the order of the fractals and the small letter that inside one: z goes
// along rows, and n down columns.
ASCEMU_ENUM(Layout, ND, Nz, Zz, Zn)

// Bytes read as a matrix.
struct Matrix {
  Place place;
  DType type = DType::U8;
  Layout layout = Layout::ND;
  int64_t columns = 1;
  // 0 for as many as the bytes hold.
  int64_t stated_rows = 0;

  int64_t elements() const { return place.size() * 8 / bits_of(type); }
  int64_t rows() const;
  // An element's place in memory, counted in elements; nothing if it lies past the end.
  std::optional<int64_t> index_at(int64_t row, int64_t column) const;
  struct Cell {
    int64_t row = 0;
    int64_t column = 0;
  };
  // Nothing for padding.
  std::optional<Cell> cell_of(int64_t index) const;
  // The element that holds a byte of the memory.
  int64_t index_of_byte(int64_t offset) const { return (offset - place.bytes.begin) * 8 / bits_of(type); }
  Place place_of(int64_t index) const;

 private:
  // The elements in one line of a fractal.
  int64_t line() const;
};

}  // namespace ascemu::debug
