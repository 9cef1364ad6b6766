#include "isa/library/filter.h"

#include "isa/library/moves.h"
#include "isa/library/tiles.h"

namespace ascemu::library {
namespace {

using Chooser = std::function<Matrix(const Condition& is_zero, const Tile&)>;

void choose_by_elements(Call& call, const MaskedRows& given, const Chooser& choose) {
  const Matrix mask = call.tensor(given.mask, given.rows, given.columns, given.mask_columns);
  const Matrix dst = call.tensor(given.dst, given.rows, given.columns, given.columns);
  const DType readable = mask.type == DType::U16 ? DType::I16 : mask.type == DType::U32 ? DType::I32 : mask.type;
  for_each_tile(given.rows, given.columns, kUpTo15Values, [&](const Tile& tile) {
    store(dst[tile], choose(to_float(realigned(mask[tile]).as(readable)) == 0.F, tile));
  });
}

}  // namespace

void select_by_bytes(const MaskedRows& given, const Operand& if_zero, const Operand& otherwise) {
  Call call("Select", given.tmp);
  call.accept(given.dst, kHalfAndFloat);
  choose_by_elements(call, given, [&](const Condition& is_zero, const Tile& tile) {
    const auto value = [&](const Operand& it) {
      return to_float(it.is_tensor() ? call.tensor(it, given.rows, given.columns, given.columns)[tile]
                                     : filled(call, it.type, it.bits, tile.rows, tile.columns));
    };
    return select(is_zero, value(if_zero), value(otherwise));
  });
  call.finish(kBlockBytes);
}

void drop_out(const MaskedRows& given, const Operand& src, float keep, uint32_t mode) {
  Call call("DropOut", given.tmp);
  call.accept(src, kHalfAndFloat, DType::BF16);
  const bool by_bits = mode == 0 ? given.mask_columns < given.columns : mode >= 3;
  const bool gapless = mode == 2 || mode == 3 || (mode == 0 && given.mask_columns * (by_bits ? 8 : 1) == given.columns);
  MaskedRows shape = given;
  if (gapless) {
    shape.rows = 1;
    shape.columns = shape.mask_columns = given.rows * given.columns;
  }
  const Matrix from = call.tensor(src, shape.rows, shape.columns, shape.columns);
  const TileValue scaled = [&](const Tile& tile) { return to_float(from[tile]) * (1 / keep); };
  if (by_bits) {
    const Matrix mask = call.tensor(shape.mask, shape.rows, ceil_div(shape.columns, 8), shape.mask_columns);
    const Matrix dst = call.tensor(shape.dst, shape.rows, shape.columns, shape.columns);
    for (int64_t row = 0; row < shape.rows; ++row) {
      Band{row, 1, shape.columns, kUpTo15Values}.for_each_tile([&](const Tile& tile) {
        const Condition kept{realigned(mask[{row, 1, tile.column / 8, ceil_div(tile.columns, 8)}])};
        store(dst[tile], select(kept, scaled(tile), 0.F));
      });
    }
  } else {
    choose_by_elements(call, shape,
                       [&](const Condition& is_zero, const Tile& it) { return select(is_zero, 0.F, scaled(it)); });
  }
  call.finish(by_bits ? 0 : kBlockBytes);
}

}  // namespace ascemu::library
