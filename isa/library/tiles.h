#pragma once

#include <functional>
#include <optional>

#include "isa/library/values.h"

// Cutting a call into tiles whose intermediate results fit in Space::WORK, and reducing across those tiles.

namespace ascemu::library {

// The elements in a tile, by the number of floats of that size which a program holds at once.
inline constexpr int64_t kUpTo7Values = 8192;
inline constexpr int64_t kUpTo15Values = 4096;
inline constexpr int64_t kUpTo31Values = 2048;

using TileAction = std::function<void(const Tile&)>;
using TileValue = std::function<Matrix(const Tile&)>;

// Of one row.
void for_each_piece(int64_t count, int64_t tile_elements, const TileAction& action);

// Some whole rows. They are one tile unless they are long.
struct Band {
  int64_t row = 0;
  int64_t rows = 1;
  int64_t columns = 0;
  int64_t tile_columns = 0;

  void for_each_tile(const TileAction& action) const;
  // Add, Mul, Max or Min over the first `counted` columns. The results of the rows make one row.
  Matrix fold(LaneOp op, int64_t counted, const TileValue& value) const;
  // The same values, computed only once if the band is one tile.
  TileValue kept(const TileValue& value) const;
  // Of a tensor with one element for each row.
  Matrix part_of(const Matrix& line) const { return line.slice(row, rows); }
};

// Each band starts on a multiple of `row_unit`.
void for_each_band(int64_t rows, int64_t columns, int64_t tile_elements, const std::function<void(const Band&)>& action,
                   int64_t row_unit = 1);
void for_each_tile(int64_t rows, int64_t columns, int64_t tile_elements, const TileAction& action);

// Calls `action` for strips of columns, each of which has all the rows.
void for_each_strip(int64_t rows, int64_t columns, int64_t tile_elements, const TileAction& action);
// The tiles of a strip, from the top.
void for_each_tile_down(const Tile& strip, int64_t tile_elements, const TileAction& action);
// Add, Mul, Max or Min of all the rows of a strip.
Matrix fold_down(LaneOp op, const Tile& strip, int64_t tile_elements, const TileValue& value);

Matrix fold_rows(LaneOp op, const Matrix& value);

}  // namespace ascemu::library
