#include "isa/model/insn/copy/nd2nz.h"

#include <algorithm>
#include <cinttypes>
#include <numeric>

#include "isa/model/chip/copy_table.h"
#include "isa/model/insn/copy/copy.h"
#include "isa/model/insn/flow.h"
#include "isa/model/insn/rules.h"

namespace ascemu {

const char* Nd2NzCopy::mnemonic() const {
  if (src.space == Space::UB) return "copy_ubuf_to_cbuf_nd2nz";
  if (transposed_bytes != 0) return "copy_gm_to_cbuf_dn2nz";
  return dst.space == Space::UB ? "copy_gm_to_ubuf_nd2nz" : "copy_gm_to_cbuf_nd2nz";
}

void Nd2NzCopy::check(Rules& rules) const {
  if (empty()) return;
  constexpr int64_t kMaxRows = 16384;
  const CopyTable& table = kCopyTables[rules.generation().arch];
  if ((transposed_bytes != 0 || short_row_bytes != 0) && !table.flexible_copies) {
    Rules::fail(FindingKind::Unsupported,
                format_text("%s has no DN to NZ copy and no small C0", rules.generation().name));
  }
  const bool from_ub =
      src.space == Space::UB && home_of(dst.space) == Space::L1 && table.targets[Space::UB].contains(dst.space);
  rules.operand("dst", dst, from_ub ? EnumSet<Space>{dst.space} : EnumSet<Space>{Space::L1, Space::UB});
  rules.operand("src", src, {from_ub ? Space::UB : Space::GM});
  rules.range("the pitch of the rows in bytes", src_row_pitch, 0, int64_t{1} << 42);
  rules.range("the pitch of the matrices in bytes", src_matrix_pitch, 0, int64_t{1} << 42);
  if (transposed_bytes != 0)
    rules.range("the odd bytes of an element", (kBlockBytes % transposed_bytes) | (row_bytes % transposed_bytes), 0, 0);
  if (short_row_bytes != 0)
    rules.range("a row of small C0, in bytes,", row_bytes, 1, std::min<uint32_t>(short_row_bytes, kBlockBytes));
  rules.range("ndNum", matrices, 0, kMaxBursts);
  rules.range("nValue", rows, 0, kMaxRows);
  if (columns() > 1) rules.range("dstNzC0Stride", dst_column_stride, 1, kMaxRows);
  if (rows > 1 && short_row_bytes == 0) rules.range("dstNzNStride", dst_row_stride, 1, kMaxRows);
  if (rows > 1 && columns() > 1 && short_row_bytes == 0) {
    const uint32_t common = std::gcd<uint32_t>(dst_row_stride, dst_column_stride);
    if (dst_column_stride / common < rows && dst_row_stride / common < columns()) {
      rules.warn(FindingKind::BadOperand, "blocks of the NZ matrix overwrite each other, in no known order",
                 "make dstNzC0Stride at least nValue times dstNzNStride");
    }
  }
  if (matrices > 1 && dst_matrix_pitch % kBlockBytes != 0) {
    Rules::fail(FindingKind::Misaligned,
                format_text("dstNzMatrixStride is %u bytes, not a multiple of %u", dst_matrix_pitch, kBlockBytes),
                "start each matrix on a block");
  }
  const int64_t matrix_bytes = short_row_bytes != 0 ? short_matrix_bytes() : rows * columns() * kBlockBytes;
  const uint32_t memory_bytes = rules.generation().bytes[dst.space];
  if (matrix_bytes > memory_bytes) {
    Rules::fail(FindingKind::OutOfBounds,
                format_text("a matrix of nValue x dValue takes %" PRId64 " bytes, %" PRId64 " more than %s holds",
                            matrix_bytes, matrix_bytes - memory_bytes, name_of(dst.space)),
                "copy a smaller tile");
  }
}

void Nd2NzCopy::touch(Footprint& footprint) const {
  if (empty()) return;
  const Dim lines{transposed_bytes != 0 ? row_bytes / transposed_bytes : rows, src_row_pitch};
  footprint.add(Use::Read, "src", src, transposed_bytes != 0 ? rows * transposed_bytes : row_bytes,
                {lines, {matrices, src_matrix_pitch}});
  if (short_row_bytes != 0)
    return footprint.add(Use::Write, "dst", dst, short_matrix_bytes(), {{matrices, dst_matrix_pitch}});
  footprint.add(
      Use::Write, "dst", dst, kBlockBytes,
      {{rows, dst_row_pitch()}, {static_cast<uint32_t>(columns()), dst_column_pitch()}, {matrices, dst_matrix_pitch}});
}

void Nd2NzCopy::flow(Flow& flow) const {
  for_each_piece([&flow](const Ref& to, const Ref& from, int64_t bytes) { flow.copy(to, from, bytes); });
}

}  // namespace ascemu
