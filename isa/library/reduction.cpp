#include "isa/library/reduction.h"

#include "isa/library/moves.h"
#include "isa/library/tiles.h"

namespace ascemu::library {
namespace {

LaneOp reducing_op(const Call& call, const ReductionCall& given) {
  switch (given.kind) {
    case Reduction::ReduceSum:
      call.accept(given.src, DType::F32, {DType::I32, DType::U32, DType::I64, DType::U64});
      return LaneOp::Add;
    case Reduction::ReduceMean: call.accept(given.src, DType::F32); return LaneOp::Add;
    case Reduction::ReduceProd: call.accept(given.src, DType::F32); return LaneOp::Mul;
    case Reduction::ReduceMax: call.accept(given.src, kHalfAndFloat, kNumbers); return LaneOp::Max;
    case Reduction::ReduceMin: call.accept(given.src, kHalfAndFloat, kNumbers); return LaneOp::Min;
    case Reduction::ReduceAny: call.accept(given.src, {DType::U8, DType::F32}); return LaneOp::Max;
    case Reduction::ReduceAll: call.accept(given.src, {DType::U8, DType::F32}); return LaneOp::Min;
    default: call.accept(given.src, kHalfAndFloat); return LaneOp::Add;
  }
}

// Each row of a result becomes the sum of itself, the rows above and `carry`. Returns the last one.
Matrix run_down(const Matrix& rows, const std::optional<Matrix>& carry) {
  for (int64_t i = carry ? 0 : 1; i < rows.rows; ++i) {
    const Matrix row = rows.row(i), above = i == 0 ? *carry : rows.row(i - 1);
    apply(LaneOp::Add, row, &row, &above);
  }
  return as_result(rows.row(rows.rows - 1));
}

}  // namespace

void reduce(const ReductionCall& given) {
  Call call(name_of(given.kind), given.tmp);
  const LaneOp op = reducing_op(call, given);
  const Matrix src = call.tensor(given.src, given.rows, given.columns, given.stride);
  call.require(call.on_registers() || src.aligned(), "each row of src must start on a multiple of 32 bytes");
  const Matrix dst = call.tensor(given.dst, given.down_columns ? given.columns : given.rows);
  const bool narrow = bits_of(src.type) < 32 && (src.type != DType::F16 || given.widens);
  const TileValue value = [&](const Tile& tile) {
    return convert(realigned(src[tile]), narrow ? DType::F32 : src.type);
  };
  const auto save = [&](int64_t first, const Matrix& totals) {
    const bool averages = given.kind == Reduction::Mean || given.kind == Reduction::ReduceMean;
    const auto count = static_cast<float>(given.down_columns ? given.rows : given.columns);
    store_anywhere(dst.slice(first, totals.columns), averages ? to_float(totals) / count : totals);
  };
  const int64_t elements = bits_of(src.type) == 64 || !src.aligned() ? kUpTo31Values : kUpTo7Values;
  if (given.down_columns) {
    for_each_strip(src.rows, src.columns, elements,
                   [&](const Tile& it) { save(it.column, fold_down(op, it, elements, value)); });
  } else {
    // Only half and float can be stored between blocks.
    const int64_t row_unit = kHalfAndFloat.contains(dst.type) ? 1 : kBlockBytes / dst.bytes(1);
    for_each_band(
        src.rows, src.columns, elements, [&](const Band& it) { save(it.row, it.fold(op, src.columns, value)); },
        row_unit);
  }
  const bool one_repeat = !given.down_columns && src.bytes(src.columns) <= kRepeatBytes;
  call.finish(given.reuses_source || one_repeat ? 0 : kBlockBytes);
}

void reduce_xor_sum(const Operand& tmp, const Operand& dst, const Operand& a, const Operand& b, int64_t count) {
  Call call("ReduceXorSum", tmp);
  call.accept(a, DType::I16);
  call.require(count > 0, "calCount is 0");
  const Matrix first = call.tensor(a, count), second = call.tensor(b, count);
  const Matrix sum = Band{0, 1, count, kUpTo15Values}.fold(
      LaneOp::Add, count, [&](const Tile& tile) { return convert(first[tile] ^ second[tile], DType::I32); });
  store(call.tensor(dst, 1), sum);
  call.finish(kBlockBytes);
}

void cumulative_sum(const Operand& tmp, const Operand& dst, const Operand& last_row, const Operand& src, int64_t rows,
                    int64_t columns, bool along_rows) {
  Call call("CumSum", tmp);
  call.accept(src, kHalfAndFloat);
  const Matrix from = call.tensor(src, rows, columns, columns), to = call.tensor(dst, rows, columns, columns);
  call.require(from.pitch % kBlockBytes == 0, "inner must be a multiple of 32 bytes");
  if (along_rows) {
    // A tile is turned, so that each instruction serves many rows.
    constexpr int64_t kSide = 128;
    for (int64_t row = 0; row < rows; row += kSide / 2) {
      std::optional<Matrix> carry;
      Band{row, std::min(kSide / 2, rows - row), columns, kSide}.for_each_tile([&](const Tile& tile) {
        const Matrix turned = to_float(transposed(from[tile]));
        carry = run_down(turned, carry);
        store(to[tile], transposed(turned));
      });
    }
  } else {
    for_each_strip(rows, columns, kUpTo7Values, [&](const Tile& strip) {
      std::optional<Matrix> carry;
      for_each_tile_down(strip, kUpTo7Values, [&](const Tile& tile) {
        const Matrix sums = as_result(to_float(from[tile]));
        carry = run_down(sums, carry);
        store(to[tile], sums);
      });
    });
  }
  if (last_row.present() && rows > 0) store(call.tensor(last_row, columns), to.row(rows - 1));
  call.finish(along_rows ? kRepeatBytes : 0);
}

}  // namespace ascemu::library
