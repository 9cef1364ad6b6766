#include "isa/library/quantization.h"

#include "isa/library/moves.h"
#include "isa/library/tiles.h"

namespace ascemu::library {
namespace {

// The scale or the offset of each element of a tile.
Matrix quant_parameter(Call& call, const QuantCall& given, const Operand& operand, const Tile& tile) {
  if (!operand.is_tensor()) return filled(call, operand.type, operand.bits, 1, tile.columns);
  const QuantGroups& groups = given.groups;
  const int64_t width = ceil_div(given.columns, groups.columns);
  Matrix all = call.tensor(operand, ceil_div(given.rows, groups.rows) * width);
  // Only the low half of an uint64_t is a scale.
  const bool packed = operand.type == DType::U64;
  if (packed) all = all.as(DType::F32);
  const int64_t first_row = tile.row / groups.rows;
  const bool one_row = first_row == (tile.row + tile.rows - 1) / groups.rows;
  if (one_row && groups.columns == 1 && !packed)
    return realigned(all.slice(first_row * width + tile.column, tile.columns));

  const auto group_of = [&](int64_t first, int64_t count, int64_t size) {
    Matrix index = counting(call, first, count);
    split_off(index, size);
    return index;
  };
  const Matrix row_start = group_of(tile.row, one_row ? 1 : tile.rows, groups.rows) * static_cast<float>(width);
  const Matrix index = group_of(tile.column, tile.columns, groups.columns) + spread(row_start);
  return take(all, packed ? index + index : index);
}

// The older functions round each step to a half.
DType quant_precision(const Call& call, const QuantCall& given) {
  if (given.kind == QuantKind::AscendQuant && given.dst.type == DType::I8 && given.src.type != DType::BF16 &&
      given.groups.rows == QuantGroups::kAll) {
    return DType::F16;
  }
  const bool halves = given.kind == QuantKind::AscendAntiQuant && given.dst.type == DType::F16;
  return halves && !call.on_registers() ? DType::F16 : DType::F32;
}

}  // namespace

void quantize(const QuantCall& given) {
  Call call(name_of(given.kind), given.tmp);
  const bool quantizes = given.kind <= QuantKind::Quantize;
  if (quantizes) {
    call.accept(given.src, kHalfAndFloat, DType::BF16);
    call.accept(given.dst, DType::I8, kSmallFloats);
  } else {
    const bool from_sums = given.kind >= QuantKind::AscendDequant;
    call.accept(given.src, from_sums ? DTypeSet{DType::I32} : DTypeSet{DType::I8, DType::I4},
                from_sums ? DTypeSet{DType::F32} : kSmallFloats);
    call.accept(given.dst, kHalfAndFloat | DType::BF16);
  }
  if (given.rows == 0 || given.columns == 0) return call.finish(0);
  call.require(given.groups.rows > 0 && given.groups.columns > 0, "the size of a group is 0");
  const auto rows_of = [&](const Operand& operand, int64_t stride) {
    return call.tensor(operand, given.rows, given.columns, stride != 0 ? stride : given.columns);
  };
  const Matrix src = rows_of(given.src, given.src_stride), dst = rows_of(given.dst, given.dst_stride);
  const DType precision = quant_precision(call, given);
  for_each_tile(given.rows, given.columns, kUpTo15Values, [&](const Tile& tile) {
    const auto parameter = [&](const Operand& it) {
      return convert(quant_parameter(call, given, it, tile), precision);
    };
    Matrix value = convert(src[tile], precision);
    if (!quantizes && given.offset.present()) value = value + parameter(given.offset);
    value = value * parameter(given.scale);
    if (quantizes && given.offset.present()) value = value + parameter(given.offset);
    store(dst[tile], value, given.rounding);
  });
  call.finish(given.kind == QuantKind::AscendAntiQuant && precision == DType::F16 ? 0 : kBlockBytes);
}

}  // namespace ascemu::library
