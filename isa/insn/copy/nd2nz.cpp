#include "isa/insn/copy/nd2nz.h"

#include <algorithm>
#include <cinttypes>

#include "isa/insn/copy/copy.h"
#include "isa/insn/flow.h"
#include "isa/insn/rules.h"

namespace ascemu {

void Nd2NzCopy::check(Rules& rules) const {
  if (empty()) return;
  constexpr int64_t kMaxRows = 16384;
  rules.operand("dst", dst, {Space::L1, Space::UB});
  rules.operand("src", src, {Space::GM});
  rules.range("ndNum", matrices, 0, kMaxBursts);
  rules.range("nValue", rows, 0, kMaxRows);
  if (columns() > 1) rules.range("dstNzC0Stride", dst_column_stride, 1, kMaxRows);
  if (rows > 1) rules.range("dstNzNStride", dst_row_stride, 1, kMaxRows);
  if (matrices > 1 && dst_matrix_pitch % kBlockBytes != 0) {
    Rules::fail(FindingKind::Misaligned,
                format_text("dstNzMatrixStride is %u bytes, not a multiple of %u", dst_matrix_pitch, kBlockBytes),
                "start each matrix on a block");
  }
  const int64_t matrix_bytes = rows * columns() * kBlockBytes;
  const uint32_t memory_bytes = rules.generation().bytes[dst.space];
  if (matrix_bytes > memory_bytes) {
    Rules::fail(FindingKind::OutOfBounds,
                format_text("a matrix of nValue x dValue takes %" PRId64 " bytes, %" PRId64 " more than %s holds",
                            matrix_bytes, matrix_bytes - memory_bytes, name_of(dst.space)),
                "copy a smaller tile");
  }
}

void Nd2NzCopy::touch(Footprint& footprint) const {
  footprint.add(Use::Read, "src", src, row_bytes, {{rows, src_row_pitch}, {matrices, src_matrix_pitch}});
  footprint.add(
      Use::Write, "dst", dst, kBlockBytes,
      {{rows, dst_row_pitch()}, {static_cast<uint32_t>(columns()), dst_column_pitch()}, {matrices, dst_matrix_pitch}});
}

void Nd2NzCopy::flow(Flow& flow) const {
  if (empty()) return;
  for (int64_t matrix = 0; matrix < matrices; ++matrix) {
    for (int64_t row = 0; row < rows; ++row) {
      for (int64_t column = 0; column < columns(); ++column) {
        const int64_t done = column * kBlockBytes;
        flow.copy(dst_of(matrix, row) + column * dst_column_pitch(), src_of(matrix, row) + done,
                  std::min<int64_t>(kBlockBytes, row_bytes - done));
      }
    }
  }
}

}  // namespace ascemu
