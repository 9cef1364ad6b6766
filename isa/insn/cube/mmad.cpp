#include "isa/insn/cube/mmad.h"

#include <algorithm>

#include "isa/insn/flow.h"
#include "isa/insn/rules.h"

namespace ascemu {
namespace {

// Adds the first `depth` bytes of the first `lines` lines. With `shrink`, adds their sparse index instead.
void read_lines(Footprint& footprint, const char* name, const Fractals& matrix, uint32_t lines, uint32_t depth,
                uint32_t shrink = 1) {
  const uint32_t whole_lines = lines / kFractalRows;
  const uint32_t whole_depth = depth / kBlockBytes;
  const auto add_band = [&](uint32_t first_tile, uint32_t tiles, uint32_t lines_each) {
    const auto add_block = [&](const Ref& at, uint32_t bytes, uint32_t depth_tiles) {
      footprint.add(Use::Read, name, shrink == 1 ? at : sparse_index_of(at), ceil_div(bytes, shrink),
                    {{lines_each, kBlockBytes / shrink},
                     {depth_tiles, matrix.depth_stride / shrink},
                     {tiles, matrix.line_stride / shrink}});
    };
    add_block(matrix.tile(first_tile, 0), kBlockBytes, whole_depth);
    add_block(matrix.tile(first_tile, whole_depth), depth % kBlockBytes, 1);
  };
  add_band(0, whole_lines, kFractalRows);
  add_band(whole_lines, 1, lines % kFractalRows);
}

struct UndefinedBytes {
  Ref at;
  uint32_t bytes = 0;
};

// A stretch of one line, or of its sparse index, that is not all initialised. Empty if there is none.
UndefinedBytes undefined_in_line(const Flow& flow, const Fractals& matrix, uint32_t line, uint32_t depth,
                                 bool indexed) {
  for (uint32_t done = 0; done < depth; done += kBlockBytes) {
    const UndefinedBytes values{matrix.byte(line, done), std::min(kBlockBytes, depth - done)};
    if (flow.any_undefined(values.at, values.bytes)) return values;
    const UndefinedBytes index{sparse_index_of(values.at), ceil_div(values.bytes, kBytesPerIndexByte)};
    if (indexed && flow.any_undefined(index.at, index.bytes)) return index;
  }
  return {};
}

}  // namespace

Fractals MatMul::left() const {
  if (gemv) return {a, 0, kBlockBytes};
  const uint32_t depth_tiles = ceil_div(left_depth(), kBlockBytes);
  return Fractals::packed(a, left_order, row_tiles(), round_up(depth_tiles, pad_k_to_16 && type == DType::F32 ? 2 : 1));
}

Fractals MatMul::right() const {
  return Fractals::packed(b, FractalOrder::Nz, strips(), ceil_div(right_depth(), kBlockBytes));
}

bool MatMul::orders_next_accumulation() const {
  constexpr uint32_t kSelfOrderingFractals = 10;
  return (m / kFractalRows) * (n / kStripColumns) >= kSelfOrderingFractals;
}

void MatMul::unit_blocks(Footprint& blocks) const { blocks.add(Use::Write, "dst", c, result_bytes()); }

void MatMul::check(Rules& rules) const {
  const CubeTable& cube = cube_of(rules.generation());
  rules.operand("dst", c, {Space::L0C}, cube.mmad_result_alignment);
  rules.operand("fm", a, {Space::L0A});
  rules.operand("filter", b, {Space::L0B});
  if (start == MmadStart::Bias) rules.operand("bias", bias, {Space::BT});
  rules.type("fm and filter", type, sparse ? cube.sparse_inputs : cube.mmad_inputs);
  rules.range("m", m, 0, gemv ? 1 : cube.mmad_max_extent);
  rules.range("n", n, 0, cube.mmad_max_extent);
  rules.range("k", k, 0, cube.mmad_max_extent);
}

void MatMul::touch(Footprint& footprint) const {
  if (empty()) return;
  read_lines(footprint, "fm", left(), m, left_depth());
  read_lines(footprint, "filter", right(), n, right_depth());
  if (sparse) read_lines(footprint, "the index buffer", right(), n, right_depth(), kBytesPerIndexByte);
  if (start == MmadStart::Bias) footprint.add(Use::Read, "bias", bias, n * kSumBytes);
  if (start == MmadStart::Result) footprint.add(Use::Read, "dst", c, result_bytes());
  footprint.add(Use::Write, "dst", c, result_bytes());
}

void MatMul::flow(Flow& flow) const {
  if (empty()) return;
  if (start == MmadStart::Result) flow.lanes(c, kSumBytes, c, kSumBytes, result_bytes() / kSumBytes);
  for (uint32_t row = 0; row < m; ++row) {
    const UndefinedBytes cause = undefined_in_line(flow, left(), row, left_depth(), false);
    for (uint32_t column = 0; cause.bytes != 0 && column < n; column += kStripColumns) {
      flow.mix(sum_at(row, column), std::min(kStripColumns, n - column) * kSumBytes, cause.at, cause.bytes);
    }
  }
  for (uint32_t column = 0; column < n; ++column) {
    UndefinedBytes cause = undefined_in_line(flow, right(), column, right_depth(), sparse);
    const UndefinedBytes first{bias + column * kSumBytes, kSumBytes};
    if (start == MmadStart::Bias && flow.any_undefined(first.at, first.bytes)) cause = first;
    for (uint32_t row = 0; cause.bytes != 0 && row < m; ++row) {
      flow.mix(sum_at(row, column), kSumBytes, cause.at, cause.bytes);
    }
  }
}

}  // namespace ascemu
