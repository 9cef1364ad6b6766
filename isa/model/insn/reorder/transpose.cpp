#include "isa/model/insn/reorder/transpose.h"

#include "isa/model/chip/reorder_table.h"
#include "isa/model/insn/flow.h"
#include "isa/model/insn/rules.h"

namespace ascemu {
namespace {

void touch_block_list(Footprint& footprint, Use use, const char* name, const VTransposeBlocks& insn,
                      const BlockList& list) {
  const Dim down{insn.repeat, int64_t{list.stride} * kBlockBytes};
  // Evenly spaced blocks of one buffer make one access.
  for (uint32_t first = 0, end = 1; first < BlockList::kBlocks; first = end++) {
    const Ref& start = list.blocks[first];
    const int64_t step = end < BlockList::kBlocks ? list.blocks[end].offset - start.offset : 0;
    while (end < BlockList::kBlocks && step >= 0 && list.blocks[end].buffer_end == start.buffer_end &&
           list.blocks[end].offset == start.offset + (end - first) * step) {
      ++end;
    }
    footprint.add(use, name, insn.row(list, 0, first), insn.row_bytes(), {{end - first, step}, down});
  }
}

}  // namespace

void VTranspose::check(Rules& rules) const {
  constexpr int64_t kMaxExtent = 4095;
  rules.type("the type", type, kReorderTables[rules.generation().arch].transpose);
  rules.operand("dst", dst, {Space::UB});
  rules.operand("src", src, {Space::UB});
  if (work_bytes != 0) rules.operand("sharedTmpBuffer", work, {Space::UB});
  rules.range("the number of rows", rows, 0, kMaxExtent);
  rules.range("the number of columns", columns, 0, kMaxExtent);
  const int64_t bytes = matrices * matrix_bytes();
  if (bytes > kFractalBytes && dst.offset < src.offset + bytes && src.offset < dst.offset + bytes) {
    Rules::fail(FindingKind::BadOperand, "dst overlaps src, which only a 16 x 16 transpose allows",
                "give dst a buffer of its own");
  }
}

void VTranspose::touch(Footprint& footprint) const {
  footprint.add(Use::Read, "src", src, matrices * matrix_bytes());
  footprint.add_poison("sharedTmpBuffer", work, work_bytes);
  footprint.add(Use::Write, "dst", dst, matrices * matrix_bytes());
}

void VTranspose::flow(Flow& flow) const {
  const int64_t bytes = bytes_of(type);
  for (int64_t base = 0; base < matrices * matrix_bytes(); base += matrix_bytes()) {
    for (int64_t row = 0; row < rows; ++row) {
      const Ref from = src + (base + row * columns * bytes);
      if (!flow.any_undefined(from, columns * bytes)) continue;
      for (int64_t column = 0; column < columns; ++column) {
        flow.copy(dst + (base + (column * rows + row) * bytes), from + column * bytes, bytes);
      }
    }
  }
}

void VTransposeBlocks::check(Rules& rules) const {
  rules.type("the type", type, kReorderTables[rules.generation().arch].transpose);
  for (const Ref& block : dst.blocks) rules.operand("an entry of dstList", block, {Space::UB});
  for (const Ref& block : src.blocks) rules.operand("an entry of srcList", block, {Space::UB});
}

void VTransposeBlocks::touch(Footprint& footprint) const {
  if (repeat == 0) return footprint.add(Use::Skipped, "dstList", dst.blocks[0], 1);
  touch_block_list(footprint, Use::Read, "srcList", *this, src);
  touch_block_list(footprint, Use::Write, "dstList", *this, dst);
}

void VTransposeBlocks::flow(Flow& flow) const {
  const uint32_t bytes = bytes_of(type);
  for (uint32_t i = 0; i < repeat; ++i) {
    for (uint32_t block = 0; block < BlockList::kBlocks; ++block) {
      const Ref from = row(src, i, block);
      if (!flow.any_undefined(from, row_bytes())) continue;
      for (uint32_t column = 0; column < row_bytes() / bytes; ++column) {
        const uint32_t to = (column * BlockList::kBlocks + block) * bytes;
        flow.copy(row(dst, i, to / row_bytes()) + to % row_bytes(), from + column * bytes, bytes);
      }
    }
  }
}

}  // namespace ascemu
