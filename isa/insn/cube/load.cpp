#include "isa/insn/cube/load.h"

#include <cstdlib>

#include "isa/insn/flow.h"
#include "isa/insn/rules.h"

namespace ascemu {
namespace {

// The byte that holds an element of a square, whose fractals lie side by side (32-bit types) or one above the other.
Ref byte_in_square(const Ref& square, int64_t fractal_stride, DType type, uint32_t row, uint32_t column) {
  return Fractals{square, fractal_stride, fractal_stride}.byte(row, column * bits_of(type) / 8);
}

}  // namespace

void FractalLoad::check(Rules& rules) const {
  const CubeTable& cube = cube_of(rules.generation());
  rules.operand("src", src, transpose ? EnumSet<Space>{Space::L1} : EnumSet<Space>{Space::L1, Space::GM});
  rules.operand("dst", dst, src.space == Space::GM ? cube.load_from_gm_to : EnumSet<Space>{Space::L0A, Space::L0B});
  if (transpose) rules.type("a transposed matrix", type, cube.transposing_load[dst.space]);
}

void FractalLoad::touch(Footprint& footprint) const {
  if (repeat == 0) return;
  const int64_t bytes = fractals_per_repeat() * kFractalBytes;
  const Ref lowest = src_stride < 0 ? source(repeat - 1) : src;
  footprint.add(Use::Read, "src", lowest, bytes, {{repeat, std::abs(int64_t{src_stride}) * bytes}});
  footprint.add(Use::Write, "dst", dst, kFractalBytes,
                {{fractals_per_repeat(), square_stride_bytes()}, {repeat, int64_t{dst_stride} * kFractalBytes}});
}

void FractalLoad::flow(Flow& flow) const {
  for (uint32_t step = 0; step < repeat; ++step) {
    if (!flow.any_undefined(source(step), fractals_per_repeat() * kFractalBytes)) continue;
    if (!transpose) {
      flow.copy(target(step), source(step), kFractalBytes);
      continue;
    }
    for (uint32_t row = 0; row < square_side(); ++row) {
      for (uint32_t column = 0; column < square_side(); ++column) {
        flow.copy(byte_in_square(target(step), square_stride_bytes(), type, column, row),
                  byte_in_square(source(step), kFractalBytes, type, row, column), bytes_of(type));
      }
    }
  }
}

void SparseLoad::check(Rules& rules) const {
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
  rules.operand("dst", dst, cube_of(rules.generation()).fill_targets);
  rules.range("repeatTimes", repeat, 0, INT16_MAX);
  rules.range("blockNum", blocks, 0, INT16_MAX);
  rules.range("dstGap", gap, 0, INT16_MAX);
}

void MatrixFill::touch(Footprint& footprint) const {
  footprint.add(Use::Write, "dst", dst, run_bytes(), {{repeat, stride_bytes()}});
}

}  // namespace ascemu
