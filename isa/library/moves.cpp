#include "isa/library/moves.h"

#include "isa/model/insn/reorder/gather.h"
#include "isa/model/insn/reorder/reduce.h"

namespace ascemu::library {
namespace {

Matrix take_wide(const Matrix& source, const Matrix& index) {
  Matrix result = source.call().result(source.type, index.rows, index.columns);
  Matrix element = counting(source.call(), 0, 2 * index.columns);
  const Matrix word = split_off(element, 2);
  for (int64_t row = 0; row < index.rows; ++row) {
    store(result.row(row).as(DType::U32), take(source.as(DType::U32), take(index.row(row), element) * 2.F + word));
  }
  return result;
}

// From the block in which it starts.
Matrix take_bytes(const Matrix& source, const Matrix& index) {
  const int64_t skipped = source.at.offset % kBlockBytes;
  Matrix bytes = source.as(DType::U8);
  bytes.at.offset -= skipped;
  bytes.columns += skipped;
  const Matrix halves = convert(bytes, DType::F16);
  return convert(take(halves.slice(skipped, source.columns), index), DType::U8).as(source.type);
}

}  // namespace

Matrix take(const Matrix& source, const Matrix& index) {
  if (bits_of(source.type) == 64) return take_wide(source, index);
  if (bits_of(source.type) == 8) return take_bytes(source, index);
  Call& call = source.call();
  const Matrix offsets = convert(index * static_cast<float>(bytes_of(source.type)), DType::I32);
  Matrix result = call.result(source.type, index.rows, index.columns);
  const bool at_once = offsets.contiguous() && result.contiguous();
  VGather gather;
  gather.type = bits_of(source.type) == 16 ? DType::U16 : DType::U32;
  gather.src = source.at;
  gather.mask = LaneMask::counted(index.columns * (at_once ? index.rows : 1));
  call.barrier();
  for (int64_t row = 0; row < (at_once ? 1 : index.rows); ++row) {
    gather.dst.at = result.address(row);
    gather.offsets = offsets.address(row);
    issue(gather);
  }
  return result;
}

Matrix index_grid(Call& call, int64_t rows, int64_t row_step, int64_t columns, int64_t column_step) {
  Matrix across = counting(call, 0, columns);
  if (column_step != 1) across = across * static_cast<float>(column_step);
  return rows == 1 ? across : across + spread(counting(call, 0, rows) * static_cast<float>(row_step));
}

Matrix split_off(Matrix& index, int64_t size) {
  // The half keeps the product clear of whole numbers, where its rounding would matter.
  const Matrix quotient = rounded((index + 0.5F) * (1.F / static_cast<float>(size)), CastMode::Floor);
  Matrix remainder = index - quotient * static_cast<float>(size);
  index = quotient;
  return remainder;
}

Matrix realigned(const Matrix& value) {
  if (value.aligned()) return value;
  return take(value.flat(), index_grid(value.call(), value.rows, value.stride(), value.columns, 1));
}

Matrix transposed(const Matrix& value) {
  return take(value.flat(), index_grid(value.call(), value.columns, 1, value.rows, value.stride()));
}

Matrix spread(const Matrix& line) {
  // The instruction takes elements eight at a time.
  const Matrix source = as_result(line);
  Matrix blocks = line.call().result(line.type, round_up(line.columns, kBlocksPerRepeat), 1);
  VBroadcast broadcast;
  broadcast.type = bits_of(line.type) == 16 ? DType::U16 : DType::U32;
  broadcast.dst.at = blocks.at;
  broadcast.src = source.at;
  broadcast.repeat = static_cast<uint8_t>(blocks.rows / kBlocksPerRepeat);
  line.call().barrier();
  issue(broadcast);
  blocks.rows = line.columns;
  blocks.spread = true;
  return blocks;
}

void store_anywhere(const Matrix& dst, const Matrix& line) {
  if (dst.aligned() || !kHalfAndFloat.contains(dst.type)) return store(dst, line);
  // Only a reduction writes single elements.
  const Matrix blocks = spread(convert(line, dst.type));
  VReduce pick;
  pick.op = ReduceOp::Max;
  pick.type = dst.type;
  pick.dst = dst.at;
  pick.src = {blocks.at, 1, 1};
  pick.mask = LaneMask::first(1, static_cast<int32_t>(line.columns));
  dst.call().barrier();
  issue(pick);
}

}  // namespace ascemu::library
