#include "isa/model/insn/cube/load.h"

#include <cstdlib>

#include "isa/model/insn/flow.h"
#include "isa/model/insn/rules.h"

namespace ascemu {
namespace {

// The byte that holds an element of a square, whose fractals lie side by side (32-bit types) or one above the other.
Ref byte_in_square(const Ref& square, int64_t fractal_stride, DType type, uint32_t row, uint32_t column) {
  return Fractals{square, fractal_stride, fractal_stride}.byte(row, column * bits_of(type) / 8);
}

// Some chips can reach L0A and L0B only from L1.
void check_path(const Rules& rules, const char* from, const Ref& dst, EnumSet<Space> targets) {
  if ((dst.space != Space::L0A && dst.space != Space::L0B) || targets.contains(dst.space)) return;
  Rules::fail(FindingKind::Unsupported,
              format_text("%s has no path from %s to %s", rules.generation().name, from, name_of(dst.space)),
              "go through L1");
}

}  // namespace

void FractalLoad::check(Rules& rules) const {
  const CubeTable& cube = cube_of(rules.generation());
  rules.operand("src", src, transpose ? EnumSet<Space>{Space::L1} : EnumSet<Space>{Space::L1, Space::GM});
  if (src.space == Space::GM) check_path(rules, "GM", dst, cube.load_from_gm_to);
  rules.operand("dst", dst, src.space == Space::GM ? cube.load_from_gm_to : EnumSet<Space>{Space::L0A, Space::L0B});
  if (transpose) rules.type("a transposed matrix", type, cube.transposing_load[dst.space]);
}

void FractalLoad::touch(Footprint& footprint) const {
  if (repeat == 0 || bands == 0) return;
  Ref lowest = src;
  const auto upwards = [&lowest](uint32_t count, int64_t stride) {
    if (stride < 0) lowest = lowest + (count - 1) * stride * kFractalBytes;
    return Dim{count, std::abs(stride) * kFractalBytes};
  };
  const Dim square = upwards(fractals_per_repeat(), src_square_stride);
  const Dim steps = upwards(repeat, src_stride);
  const Dim rows = upwards(bands, src_band_stride);
  footprint.add(Use::Read, "src", lowest, kFractalBytes, {square, steps, rows});
  footprint.add(Use::Write, "dst", dst, kFractalBytes,
                {{fractals_per_repeat(), square_stride_bytes()},
                 {repeat, int64_t{dst_stride} * kFractalBytes},
                 {bands, int64_t{dst_band_stride} * kFractalBytes}});
}

void FractalLoad::flow(Flow& flow) const {
  for (uint32_t i = 0; i < uint32_t{bands} * repeat; ++i) {
    const Ref from = source(i / repeat, i % repeat);
    const Ref to = target(i / repeat, i % repeat);
    bool undefined = false;
    for (uint32_t part = 0; part < fractals_per_repeat(); ++part) {
      undefined = undefined || flow.any_undefined(from + part * src_square_stride_bytes(), kFractalBytes);
    }
    if (undefined && !transpose) flow.copy(to, from, kFractalBytes);
    for (uint32_t row = 0; undefined && transpose && row < square_side(); ++row) {
      for (uint32_t column = 0; column < square_side(); ++column) {
        flow.copy(byte_in_square(to, square_stride_bytes(), type, column, row),
                  byte_in_square(from, src_square_stride_bytes(), type, row, column), bytes_of(type));
      }
    }
  }
}

void SparseLoad::check(Rules& rules) const {
  rules.type("sparse weights", DType::I8, cube_of(rules.generation()).sparse_inputs);
  rules.operand("dst", dst, {Space::L0B});
  rules.operand("src", src, {Space::L1});
  rules.operand("idx", index, {Space::L1});
}

void SparseLoad::touch(Footprint& footprint) const {
  footprint.add(Use::Read, "src", src, weight_bytes());
  footprint.add(Use::Read, "idx", index, index_bytes());
  footprint.add(Use::Write, "dst", dst, weight_bytes());
  footprint.add(Use::Write, "the index buffer", sparse_index_of(dst), index_bytes());
}

void SparseLoad::flow(Flow& flow) const {
  flow.copy(dst, src, weight_bytes());
  flow.copy(sparse_index_of(dst), index, index_bytes());
}

void MatrixFill::check(Rules& rules) const {
  check_path(rules, "a fill", dst, cube_of(rules.generation()).fill_targets);
  rules.operand("dst", dst, cube_of(rules.generation()).fill_targets);
  rules.range("repeatTimes", repeat, 0, INT16_MAX);
  rules.range("blockNum", blocks, 0, INT16_MAX);
  rules.range("dstGap", gap, 0, INT16_MAX);
}

void MatrixFill::touch(Footprint& footprint) const {
  footprint.add(Use::Write, "dst", dst, run_bytes(), {{repeat, stride_bytes()}});
}

}  // namespace ascemu
