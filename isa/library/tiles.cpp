#include "isa/library/tiles.h"

#include <algorithm>
#include <memory>

#include "isa/library/moves.h"
#include "isa/model/insn/reorder/reduce.h"

namespace ascemu::library {
namespace {

// So many elements of any type are whole blocks.
constexpr int64_t kColumnUnit = 64;
constexpr int64_t kRowUnit = 32;
// A band's rows are the repeats of one instruction.
constexpr int64_t kMostRows = kMaxRepeat / kRowUnit * kRowUnit;

int64_t rows_in_tile(int64_t columns, int64_t tile_elements) {
  const int64_t rows = std::clamp<int64_t>(tile_elements / round_up(columns, kBlockBytes), 1, kMostRows);
  return rows < kRowUnit ? rows : rows - rows % kRowUnit;
}

// Leaves one element for each repeat of each row.
Matrix reduce_repeats(ReduceOp op, const Matrix& value) {
  const int64_t lanes = lanes_per_repeat(value.type), repeats = ceil_div(value.columns, lanes);
  Call& call = value.call();
  Matrix result = repeats == 1 ? call.result(value.type, 1, value.rows) : call.result(value.type, value.rows, repeats);
  VReduce reduce;
  reduce.op = op;
  reduce.type = value.type;
  reduce.saturate = (core_registers()[Register::Ctrl] & kCtrlKeepInfNan) == 0;
  call.barrier();
  if (value.rows < repeats) {
    reduce.mask = LaneMask::counted(value.columns);
    for (int64_t row = 0; row < value.rows; ++row) {
      reduce.dst = result.address(row);
      reduce.src.at = value.address(row);
      issue(reduce);
    }
    return result;
  }
  reduce.dst_stride = static_cast<uint16_t>(repeats == 1 ? 1 : result.stride());
  for (int64_t repeat = 0; repeat < repeats; ++repeat) {
    reduce.mask = LaneMask::first(std::min(lanes, value.columns - repeat * lanes), static_cast<int32_t>(value.rows));
    reduce.dst = result.address(0, repeat);
    reduce.src = {value.address(0, repeat * lanes), 1, static_cast<uint16_t>(value.row_step() / kBlockBytes)};
    issue(reduce);
  }
  return result;
}

// For what the reducing instructions lack: halves the rows while they stay on blocks, and folds the rest as columns.
Matrix fold_by_halves(LaneOp op, Matrix value) {
  const int64_t block = kBlockBytes / value.bytes(1);
  while (value.columns > block) {
    const int64_t half = round_up(ceil_div(value.columns, 2), block);
    const Matrix rest = value.slice(half, value.columns - half),
                 low = value.call().result(value.type, value.rows, half);
    store(low, value.slice(0, half));
    const Matrix paired = low.slice(0, rest.columns);
    apply(op, paired, &paired, &rest);
    value = low;
  }
  const Matrix columns = transposed(value);
  return fold_down(op, {0, columns.rows, 0, columns.columns}, kUpTo7Values,
                   [&](const Tile& it) { return columns[it]; });
}

void accumulate(LaneOp op, std::optional<Matrix>& total, const Matrix& part) {
  total = total ? apply(op, *total, part) : part;
}

}  // namespace

void for_each_piece(int64_t count, int64_t tile_elements, const TileAction& action) {
  Band{0, 1, count, tile_elements}.for_each_tile(action);
}

void Band::for_each_tile(const TileAction& action) const {
  for (int64_t column = 0; column < columns; column += tile_columns) {
    action({row, rows, column, std::min(tile_columns, columns - column)});
  }
}

Matrix Band::fold(LaneOp op, int64_t counted, const TileValue& value) const {
  std::optional<Matrix> total;
  for_each_tile([&](const Tile& tile) {
    if (tile.column >= counted) return;
    accumulate(op, total, fold_rows(op, value(tile).slice(0, std::min(tile.columns, counted - tile.column))));
  });
  return total.value();
}

TileValue Band::kept(const TileValue& value) const {
  if (columns > tile_columns) return value;
  return [only = value({row, rows, 0, columns})](const Tile&) { return only; };
}

void for_each_band(int64_t rows, int64_t columns, int64_t tile_elements, const std::function<void(const Band&)>& action,
                   int64_t row_unit) {
  if (columns == 0) return;
  const int64_t height = std::min(rows, round_up(rows_in_tile(columns, tile_elements), row_unit));
  const bool fits = height * round_up(columns, kBlockBytes) <= tile_elements;
  for (int64_t row = 0; row < rows; row += height) {
    const int64_t width = fits ? columns : std::max(kColumnUnit, tile_elements / height / kColumnUnit * kColumnUnit);
    action({row, std::min(height, rows - row), columns, width});
  }
}

void for_each_tile(int64_t rows, int64_t columns, int64_t tile_elements, const TileAction& action) {
  for_each_band(rows, columns, tile_elements, [&](const Band& band) { band.for_each_tile(action); });
}

void for_each_strip(int64_t rows, int64_t columns, int64_t tile_elements, const TileAction& action) {
  if (rows != 0) Band{0, rows, columns, tile_elements / 4}.for_each_tile(action);
}

void for_each_tile_down(const Tile& strip, int64_t tile_elements, const TileAction& action) {
  const int64_t height = rows_in_tile(strip.columns, tile_elements);
  for (int64_t row = 0; row < strip.rows; row += height) {
    action({row, std::min(height, strip.rows - row), strip.column, strip.columns});
  }
}

Matrix fold_down(LaneOp op, const Tile& strip, int64_t tile_elements, const TileValue& value) {
  std::optional<Matrix> total;
  for_each_tile_down(strip, tile_elements, [&](const Tile& tile) {
    Matrix rest = value(tile);
    while (rest.rows > 1) {
      const int64_t half = rest.rows / 2;
      if (rest.rows % 2 != 0) accumulate(op, total, as_result(rest.row(rest.rows - 1)));
      rest = apply(op, rest[{0, half, 0, rest.columns}], rest[{half, half, 0, rest.columns}]);
    }
    accumulate(op, total, rest);
  });
  return total.value();
}

Matrix fold_rows(LaneOp op, const Matrix& value) {
  if (op == LaneOp::Mul || !kHalfAndFloat.contains(value.type)) return fold_by_halves(op, value);
  const ReduceOp reduction = op == LaneOp::Add ? ReduceOp::Sum : op == LaneOp::Max ? ReduceOp::Max : ReduceOp::Min;
  const Matrix partial = reduce_repeats(reduction, value);
  return value.columns > lanes_per_repeat(value.type) ? fold_rows(op, partial) : partial;
}

}  // namespace ascemu::library
