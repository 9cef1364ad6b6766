#include "isa/library/matmul/through_ub.h"

#include <algorithm>

#include "isa/kernel/state.h"
#include "isa/library/matmul/panel.h"
#include "isa/model/insn/copy/copy.h"
#include "isa/model/insn/cube/sums.h"
#include "isa/model/insn/diagnose.h"

namespace ascemu::mm {
namespace {

using shim::order_pipes;

// The scratch area holds 16 rows of so many columns, and then their bias or scales.
constexpr int32_t kPieceColumns = 64;
constexpr uint16_t kSumFractalBytes = kFractalRows * kStripRowBytes;

Ref scratch_rows() { return raw_ref(Space::UB, this_block().chip->generation.ub_scratch_offset); }

Ref row_in_ub(const Ref& row, Span columns, DType type) {
  const Ref from = row + bytes_in(columns.first, type);
  if (from.space == Space::UB) return from;
  const Ref to = scratch_rows() + kFractalRows * kPieceColumns * kSumBytes;
  order_pipes(Pipe::V, Pipe::MTE2);
  fetch_row(to, from, bytes_in(columns.count, type), bytes_in(round_up(columns.count, kStripColumns), type));
  order_pipes(Pipe::MTE2, Pipe::V);
  return to;
}

}  // namespace

void spread_bias(const Job& job, Span columns, const MatMul& mmad) {
  order_pipes(Pipe::M, Pipe::V);
  order_pipes(Pipe::V, Pipe::V);
  for (int32_t done = 0; done < columns.count; done += kPieceColumns) {
    const int32_t width = std::min(kPieceColumns, columns.count - done);
    const Ref row = row_in_ub(job.bias, {columns.first + done, width}, job.bias_type);
    issue(SumsCopy{{mmad.sum_at(0, done), job.sum_type(), kStripRowBytes, kSumFractalBytes,
                    static_cast<uint32_t>(mmad.strip_bytes())},
                   {row, job.bias_type, 0, 0, kStripColumns * bytes_of(job.bias_type)},
                   static_cast<uint16_t>(ceil_div(width, kStripColumns)),
                   static_cast<uint16_t>(mmad.row_tiles())});
  }
  order_pipes(Pipe::V, Pipe::M);
}

void store_through_ub(const Job& job, Span columns, const FixpipeCopy& copy) {
  if (copy.layout != ResultLayout::Nd && copy.layout != ResultLayout::Nz) {
    shim::unsupported("column-major or channel-split Matmul results on a chip with no Fixpipe");
  }
  const uint32_t size = bytes_of(copy.dst_type);
  const auto step = static_cast<int32_t>(copy.layout == ResultLayout::Nd ? kPieceColumns : copy.group_columns());
  SumsCopy sums{{scratch_rows(), copy.dst_type, static_cast<uint16_t>(step * size), 0, kStripColumns * size},
                {{}, copy.src_type, kStripRowBytes, 0, static_cast<uint32_t>(copy.src_strip_bytes())}};
  sums.units = 1;
  sums.relu = copy.activation == Activation::Relu;
  sums.factor = copy.scaling == Scaling::None ? SumFactor::None : SumFactor::Word;
  sums.parameter = copy.parameter;
  sums.per_column = copy.scaling == Scaling::PerColumn;

  order_pipes(Pipe::M, Pipe::V);
  for (int32_t column = 0; column < copy.n; column += step) {
    const int32_t width = std::min(step, copy.n - column);
    if (sums.per_column) {
      sums.table = row_in_ub(job.scales, {columns.first + column, std::min(width, columns.count - column)}, DType::U64);
    }
    for (uint32_t row = 0; row < copy.m; row += kFractalRows) {
      sums.src.at = copy.source(0, row, column);
      sums.bursts = ceil_div(width, kStripColumns);
      sums.rows = std::min(kFractalRows, copy.m - row);
      const Ref to = copy.target(0, row, column);
      const auto pitch = static_cast<uint64_t>(copy.target(0, row + 1, column).offset - to.offset);
      const BurstCopy store{{to, scratch_rows(), sums.rows, width * size, pitch, sums.dst.row_pitch}, copy.atomic};
      issue(sums);
      order_pipes(Pipe::V, store.pipe());
      issue(store);
      order_pipes(store.pipe(), Pipe::V);
    }
  }
  order_pipes(Pipe::V, Pipe::M);
}

}  // namespace ascemu::mm
