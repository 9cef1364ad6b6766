#include "isa/model/insn/cube/fixpipe.h"

#include <algorithm>

#include "isa/model/insn/flow.h"
#include "isa/model/insn/rules.h"

namespace ascemu {
namespace {

constexpr uint32_t kSplitColumns = 8;

Dim source_matrices(const FixpipeCopy& copy) { return {copy.matrices, int64_t{copy.src_matrix_rows} * kStripRowBytes}; }

void check_fixpipe_conversion(const FixpipeCopy& copy, Rules& rules) {
  const CubeTable& cube = cube_of(rules.generation());
  const bool from_float = copy.src_type == DType::F32;
  rules.type("src", copy.src_type, {DType::F32, DType::I32});
  rules.type("dst", copy.dst_type, (from_float ? cube.fixpipe_from_float : cube.fixpipe_from_integer)[copy.dst.space]);
  const bool needs_scale = from_float ? bits_of(copy.dst_type) == 8 : copy.dst_type != copy.src_type;
  const bool may_scale = needs_scale || (from_float && cube.fixpipe_scales_floats);
  if (copy.scaling == Scaling::None ? needs_scale : !may_scale) {
    Rules::fail(!needs_scale && from_float ? FindingKind::Unsupported : FindingKind::BadOperand,
                format_text("converting %s to %s takes %s quantisation parameter", spelling_of(copy.src_type),
                            spelling_of(copy.dst_type), needs_scale ? "a" : "no"),
                "set quantPre to the mode for these types");
  }
  if (copy.activation == Activation::LeakyRelu && (copy.dst_type == DType::I32 || copy.dst_type == DType::I16)) {
    Rules::fail(FindingKind::BadOperand, format_text("leaky ReLU cannot give %s", spelling_of(copy.dst_type)),
                "use plain ReLU, or quantise the result");
  }
  if (copy.scaling == Scaling::PerColumn) {
    rules.operand("the quantisation tensor", copy.parameters, {Space::FB, Space::L1});
  }
}

void check_fixpipe_split(const FixpipeCopy& copy, Rules& rules) {
  rules.operand("the dst of two AIVs", copy.dst, {Space::AIV0_UB});
  if (copy.layout == ResultLayout::Dn || copy.dst_type != copy.src_type || copy.scaling != Scaling::None) {
    Rules::fail(FindingKind::BadOperand, "a Fixpipe to both AIVs can neither convert nor write columns",
                "set dualDstCtl to 0, and call Fixpipe once for each subBlockId");
  }
  const bool rows = copy.split == ResultSplit::Rows;
  const uint32_t unit = rows ? 2 : 2 * kStripColumns;
  if ((rows ? copy.m : copy.n) % unit != 0) {
    Rules::fail(FindingKind::BadOperand,
                format_text("%s is %u, but must be a multiple of %u to be shared between the AIVs",
                            rows ? "mSize" : "nSize", rows ? copy.m : copy.n, unit),
                "round it up");
  }
  copy.half(0).check(rules);
}

void check_fixpipe_layout(const FixpipeCopy& copy, Rules& rules) {
  if (copy.layout == ResultLayout::SplitNz) rules.type("dst with channel split", copy.dst_type, {DType::F32});
  if (copy.empty()) return;
  if (copy.columns() != copy.n) {
    rules.warn(FindingKind::BadOperand,
               format_text("nSize is %u, but NZ output moves whole strips: %u columns", copy.n, copy.columns()),
               "round nSize up");
  }
  if (copy.split != ResultSplit::None) return check_fixpipe_split(copy, rules);
  const bool columns = copy.layout == ResultLayout::Dn;
  const bool strided = copy.plain() ? (columns ? copy.n : copy.m) > 1 : copy.columns() > copy.group_columns();
  const uint32_t least = copy.plain() ? (columns ? copy.m : copy.n)
                                      : ceil_div(copy.m * copy.group_columns() * bytes_of(copy.dst_type), kBlockBytes);
  if (strided) rules.range("dstStride", copy.dst_stride, 1, UINT32_MAX);
  if (strided && copy.dst_stride < least) {
    rules.warn(
        FindingKind::BadOperand,
        format_text("dstStride is %u, so parts of the result overlap, and the card writes them in no fixed order",
                    copy.dst_stride),
        format_text("make dstStride at least %u", least));
  }
}

}  // namespace

FixpipeCopy FixpipeCopy::half(uint32_t sub_block) const {
  FixpipeCopy part = *this;
  part.split = ResultSplit::None;
  part.dst.space = ub_of_aiv(sub_block);
  (split == ResultSplit::Rows ? part.m : part.n) /= 2;
  if (sub_block != 0) part.src = source(0, m - part.m, n - part.n);
  return part;
}

uint32_t FixpipeCopy::columns() const {
  if (plain()) return n;
  return round_up(uint32_t{n}, layout == ResultLayout::SplitNz ? kSplitColumns : kStripColumns);
}

uint32_t FixpipeCopy::group_columns() const {
  if (plain()) return layout == ResultLayout::Nd ? n : 1;
  return layout == ResultLayout::SplitNz ? kSplitColumns : std::max(kStripColumns, line_elements(dst_type));
}

Ref FixpipeCopy::source(uint32_t matrix, uint32_t row, uint32_t column) const {
  return src + (matrix * source_matrices(*this).stride + column / kStripColumns * src_strip_bytes() +
                row * src_row_bytes() + column % kStripColumns * kSumBytes);
}

Ref FixpipeCopy::target(uint32_t matrix, uint32_t row, uint32_t column) const {
  const int64_t size = bytes_of(dst_type);
  const Ref first = dst + int64_t{matrix} * dst_matrix_stride * size;
  if (layout == ResultLayout::Nd) return first + (int64_t{row} * dst_stride + column) * size;
  if (layout == ResultLayout::Dn) return first + (int64_t{column} * dst_stride + row) * size;
  const uint32_t group = column / group_columns();
  const uint32_t width = std::min(group_columns(), columns() - group * group_columns());
  return first + (int64_t{group} * dst_stride * kBlockBytes + (row * width + column % group_columns()) * size);
}

void FixpipeCopy::unit_blocks(Footprint& blocks) const {
  blocks.add(Use::Read, "src", src, round_up(uint32_t{m}, kFractalRows) * kStripRowBytes,
             {{ceil_div(columns(), kStripColumns), src_strip_bytes()}, source_matrices(*this)});
}

void FixpipeCopy::check(Rules& rules) const {
  const CubeTable& cube = cube_of(rules.generation());
  const bool rows = layout == ResultLayout::Nd;
  rules.operand("src", src, {Space::L0C});
  const EnumSet<Space> targets = rows      ? cube.fixpipe_row_targets
                                 : plain() ? cube.fixpipe_column_targets
                                           : cube.fixpipe_targets;
  if (targets.empty() || (is_peer(dst.space) && !targets.contains(dst.space))) {
    Rules::fail(FindingKind::Unsupported,
                format_text("%s has no %sFixpipe to %s", rules.generation().name,
                            layout == ResultLayout::Dn ? "column-major " : "", name_of(home_of(dst.space))));
  }
  rules.operand("dst", dst, targets, plain() && dst.space == Space::GM ? 1 : kBlockBytes);
  if (layout == ResultLayout::Dn)
    rules.range("srcNzC0Stride", src_row_step, 1, unit_flag == UnitFlag::Off ? UINT16_MAX : 1);
  rules.range("nSize", n, 0, cube.fixpipe_max_columns);
  if (rows) rules.range("mSize", m, 0, cube.fixpipe_max_nd_rows);
  if (matrices > 1) rules.range("srcNdStride in rows", src_matrix_rows, 0, cube.fixpipe_max_matrix_rows);
  check_fixpipe_conversion(*this, rules);
  check_fixpipe_layout(*this, rules);
  atomic.check(rules, dst, (layout == ResultLayout::Dn ? 1 : columns()) * bytes_of(dst_type));
}

void FixpipeCopy::touch(Footprint& footprint) const {
  if (empty()) return;
  if (split != ResultSplit::None) return half(0).touch(footprint), half(1).touch(footprint);
  const uint32_t strips = columns() / kStripColumns;
  const uint32_t odd_columns = columns() % kStripColumns;
  footprint.add(Use::Read, "src", src, kStripRowBytes,
                {{m, src_row_bytes()}, {strips, src_strip_bytes()}, source_matrices(*this)});
  footprint.add(Use::Read, "src", source(0, 0, columns() - odd_columns), odd_columns * kSumBytes,
                {{m, src_row_bytes()}, source_matrices(*this)});
  if (scaling == Scaling::PerColumn) {
    footprint.add(Use::Read, "the quantisation tensor", parameters, columns() * kParameterBytes);
  }

  const Use use = atomic.on() ? Use::Atomic : Use::Write;
  const int64_t size = bytes_of(dst_type);
  const Dim each_matrix{matrices, dst_matrix_stride * size};
  if (layout == ResultLayout::Nd)
    return footprint.add(use, "dst", dst, n * size, {{m, dst_stride * size}, each_matrix});
  if (layout == ResultLayout::Dn)
    return footprint.add(use, "dst", dst, m * size, {{n, dst_stride * size}, each_matrix});
  const uint32_t narrow = columns() % group_columns();
  footprint.add(use, "dst", dst, size * m * group_columns(),
                {{columns() / group_columns(), int64_t{dst_stride} * kBlockBytes}, each_matrix});
  footprint.add(use, "dst", target(0, 0, columns() - narrow), size * m * narrow, {each_matrix});
}

void FixpipeCopy::flow(Flow& flow) const {
  if (empty()) return;
  if (split != ResultSplit::None) return half(0).flow(flow), half(1).flow(flow);
  const uint32_t size = bytes_of(dst_type);
  const uint32_t step = std::min(group_columns(), kStripColumns);
  for (uint32_t matrix = 0; matrix < matrices; ++matrix) {
    for (uint32_t column = 0; column < columns(); column += step) {
      const uint32_t count = std::min(step, columns() - column);
      for (uint32_t row = 0; row < m; ++row) {
        const Ref to = target(matrix, row, column);
        flow.lanes(to, size, source(matrix, row, column), kSumBytes, count);
        if (scaling == Scaling::PerColumn)
          flow.lanes(to, size, parameters + column * kParameterBytes, kParameterBytes, count);
        if (atomic.on()) flow.lanes(to, size, to, size, count);
      }
    }
  }
}

}  // namespace ascemu
