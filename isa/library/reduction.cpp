#include "isa/library/reduction.h"

#include "isa/library/moves.h"
#include "isa/library/tiles.h"
#include "isa/model/insn/reorder/running_sum.h"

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
  // A fold of a single step can go straight to dst, and registers hold an even fold of a few steps.
  constexpr uint64_t kMostFoldedInRegisters = 16;
  const uint64_t parts = given.down_columns ? src.rows : ceil_div(src.bytes(src.columns), kRepeatBytes);
  const bool in_registers = call.on_registers() && parts <= kMostFoldedInRegisters && (parts & (parts - 1)) == 0;
  if (given.reuses_source && parts > 2 && !in_registers) call.overwrite_source(src, {dst});
  call.finish(given.reuses_source || one_repeat ? 0 : kBlockBytes);
}

void reduce_xor_sum(const Operand& tmp, const Operand& dst, const Operand& a, const Operand& b, int64_t count,
                    bool reuses_sources) {
  Call call("ReduceXorSum", tmp);
  call.accept(a, DType::I16);
  call.require(count > 0, "calCount is 0");
  const Matrix first = call.tensor(a, count), second = call.tensor(b, count);
  const Matrix sum = Band{0, 1, count, kUpTo15Values}.fold(
      LaneOp::Add, count, [&](const Tile& tile) { return convert(first[tile] ^ second[tile], DType::I32); });
  store(call.tensor(dst, 1), sum);
  if (reuses_sources && !call.on_registers()) {
    for (const Matrix* source : {&first, &second}) call.overwrite_source(*source, {call.tensor(dst, 1)});
  }
  call.finish(kBlockBytes);
}

void cumulative_sum(const Operand& tmp, const Operand& dst, const Operand& last_row, const Operand& src, int64_t rows,
                    int64_t columns, bool along_rows) {
  Call call("CumSum", tmp);
  call.accept(src, kHalfAndFloat);
  const Matrix from = call.tensor(src, rows, columns, columns), to = call.tensor(dst, rows, columns, columns);
  call.require(from.pitch % kBlockBytes == 0, "inner must be a multiple of 32 bytes");
  if (rows > 0 && columns > 0) {
    const bool saturate = (core_registers()[Register::Ctrl] & kCtrlKeepInfNan) == 0;
    call.barrier();
    issue(RunningSum{src.type, along_rows, saturate, to.at, from.at, static_cast<uint32_t>(rows),
                     static_cast<uint32_t>(columns)});
  }
  if (last_row.present() && rows > 0) store(call.tensor(last_row, columns), to.row(rows - 1));
  call.finish(along_rows ? kRepeatBytes : 0);
}

}  // namespace ascemu::library
