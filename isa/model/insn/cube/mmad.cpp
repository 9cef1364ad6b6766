#include "isa/model/insn/cube/mmad.h"

#include <algorithm>

#include "isa/model/insn/flow.h"
#include "isa/model/insn/rules.h"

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

void read_scales(Footprint& footprint, const char* name, const MatMul& mmad, const Ref& matrix, uint32_t lines) {
  const uint32_t blocks = mmad.k / kElementsPerScaleBlock;
  if (mmad.gemv && matrix.space == Space::L0A) return footprint.add(Use::Read, name, scales_of(matrix), 2 * blocks);
  const uint32_t odd_lines = lines % kFractalRows;
  footprint.add(Use::Read, name, scales_of(matrix), int64_t{lines / kFractalRows} * blocks * kBlockBytes);
  footprint.add(Use::Read, name, mmad.scale_of(matrix, lines - odd_lines, 0), 2 * odd_lines, {{blocks, kBlockBytes}});
}

struct UndefinedBytes {
  Ref at;
  uint32_t bytes = 0;
};

// A stretch of one line, of its sparse index or of its scales, that is not all initialised. Empty if there is none.
UndefinedBytes undefined_in_line(const Flow& flow, const MatMul& mmad, const Fractals& matrix, uint32_t line,
                                 uint32_t depth) {
  const bool indexed = mmad.sparse && matrix.at.space == Space::L0B;
  for (uint32_t done = 0; done < depth; done += kBlockBytes) {
    const UndefinedBytes values{matrix.byte(line, done), std::min(kBlockBytes, depth - done)};
    if (flow.any_undefined(values.at, values.bytes)) return values;
    const UndefinedBytes index{sparse_index_of(values.at), ceil_div(values.bytes, kBytesPerIndexByte)};
    if (indexed && flow.any_undefined(index.at, index.bytes)) return index;
  }
  for (uint32_t element = 0; mmad.scaled && element < mmad.k; element += kElementsPerScaleBlock) {
    const UndefinedBytes scales{mmad.scale_of(matrix.at, line, element), 2};
    if (flow.any_undefined(scales.at, scales.bytes)) return scales;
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

Ref MatMul::scale_of(const Ref& matrix, uint32_t line, uint32_t element) const {
  const uint32_t scale = element / kElementsPerScale;
  if (gemv && matrix.space == Space::L0A) return scales_of(matrix) + scale;
  const int64_t block = line / kFractalRows * ceil_div(int64_t{k}, kElementsPerScaleBlock) + scale / 2;
  return scales_of(matrix) + (block * kBlockBytes + line % kFractalRows * 2 + scale % 2);
}

bool MatMul::orders_next_accumulation() const {
  constexpr uint32_t kSelfOrderingFractals = 10;
  return (m / kFractalRows) * (n / kStripColumns) >= kSelfOrderingFractals;
}

void MatMul::unit_blocks(Footprint& blocks) const { blocks.add(Use::Write, "dst", c, result_bytes()); }

void MatMul::check(Rules& rules) const {
  const CubeTable& cube = cube_of(rules.generation());
  rules.operand("dst", c, {Space::L0C}, cube.mmad_result_alignment * sum_bytes() / kSumBytes);
  rules.operand("fm", a, {Space::L0A});
  rules.operand("filter", b, {Space::L0B});
  if (start == MmadStart::Bias) rules.operand("bias", bias, {Space::BT});
  rules.type(scaled ? "matrices with MX scales" : "fm and filter", type,
             sparse   ? cube.sparse_inputs
             : scaled ? cube.scaled_inputs
                      : cube.mmad_inputs);
  if (half_sums && (!cube.sums_pass_through_ub || type != DType::F16 || start == MmadStart::Bias)) {
    rules.type("dst", DType::F16, {DType::F32, DType::I32});
  }
  if (scaled && k % kElementsPerScaleBlock != 0) {
    Rules::fail(FindingKind::BadOperand,
                format_text("k is %u, but MmadMx takes a multiple of %u", k, kElementsPerScaleBlock),
                "round k up, and fill the rest of both matrices with zeros");
  }
  if (scaled) rules.type("matrices with MX scales", type, cube.scaled_inputs);
  rules.range("m", m, 0, gemv ? 1 : cube.mmad_max_extent);
  rules.range("n", n, 0, cube.mmad_max_extent);
  rules.range("k", k, 0, cube.mmad_max_extent);
}

void MatMul::touch(Footprint& footprint) const {
  if (empty()) return;
  read_lines(footprint, "fm", left(), m, left_depth());
  read_lines(footprint, "filter", right(), n, right_depth());
  if (sparse) read_lines(footprint, "the index buffer", right(), n, right_depth(), kBytesPerIndexByte);
  if (scaled) {
    read_scales(footprint, "the scales of fm", *this, a, m);
    read_scales(footprint, "the scales of filter", *this, b, n);
  }
  if (start == MmadStart::Bias) footprint.add(Use::Read, "bias", bias, n * kSumBytes);
  if (start == MmadStart::Result) footprint.add(Use::Read, "dst", c, result_bytes());
  footprint.add(Use::Write, "dst", c, result_bytes());
}

void MatMul::flow(Flow& flow) const {
  if (empty()) return;
  if (start == MmadStart::Result) flow.lanes(c, sum_bytes(), c, sum_bytes(), result_bytes() / sum_bytes());
  for (uint32_t row = 0; row < m; ++row) {
    const UndefinedBytes cause = undefined_in_line(flow, *this, left(), row, left_depth());
    for (uint32_t column = 0; cause.bytes != 0 && column < n; column += kStripColumns) {
      flow.mix(sum_at(row, column), std::min(kStripColumns, n - column) * sum_bytes(), cause.at, cause.bytes);
    }
  }
  for (uint32_t column = 0; column < n; ++column) {
    UndefinedBytes cause = undefined_in_line(flow, *this, right(), column, right_depth());
    const UndefinedBytes first{bias + column * kSumBytes, kSumBytes};
    if (start == MmadStart::Bias && flow.any_undefined(first.at, first.bytes)) cause = first;
    for (uint32_t row = 0; cause.bytes != 0 && row < m; ++row) {
      flow.mix(sum_at(row, column), sum_bytes(), cause.at, cause.bytes);
    }
  }
}

}  // namespace ascemu
