#pragma once

#include "isa/model/insn/copy/atomic.h"
#include "isa/model/insn/cube/fractals.h"

namespace ascemu {

// Nd: plain rows. Nz: strips of 16 columns, or of 32 for 8-bit results. SplitNz: strips of 8 floats. Dn: plain columns.
ASCEMU_ENUM(ResultLayout, Nd, Nz, SplitNz, Dn)
// The first half of the rows, or of the columns, goes to the UB of AIV 0, and the second to that of AIV 1.
ASCEMU_ENUM(ResultSplit, None, Rows, Columns)
// Where the 64-bit quantisation parameter of a column comes from.
ASCEMU_ENUM(Scaling, None, Scalar, PerColumn)
ASCEMU_ENUM(Activation, None, Relu, LeakyRelu)

// Moves m x n sums out of L0C, through activation, scaling and conversion.
struct FixpipeCopy {
  static constexpr const char* kName = "fixpipe";
  static constexpr uint32_t kParameterBytes = sizeof(uint64_t);
  Ref dst;
  Ref src;
  Ref parameters;
  DType dst_type = DType::F32;
  DType src_type = DType::F32;
  ResultLayout layout = ResultLayout::Nd;
  uint16_t m = 0;
  uint16_t n = 0;
  // Rows between the strips of src.
  uint16_t src_stride = 0;
  // Nd and Dn: elements between rows, or columns. Otherwise 32-byte blocks between strips.
  uint32_t dst_stride = 0;
  uint16_t matrices = 1;
  // In rows of a strip, and in elements.
  uint32_t src_matrix_rows = 0;
  uint32_t dst_matrix_stride = 0;
  Scaling scaling = Scaling::None;
  uint64_t parameter = 0;
  Activation activation = Activation::None;
  float leak = 0;
  bool saturate = false;
  AtomicMode atomic{};
  // Waits for, and flips, the blocks that `unit_blocks` gives.
  UnitFlag unit_flag = UnitFlag::Off;
  // Dn only: every so many rows of src are taken.
  uint16_t src_row_step = 1;
  ResultSplit split = ResultSplit::None;
  // hifloat8_t is rounded as CAST_HYBRID does.
  bool hybrid = false;
  // A saturated fp8 result keeps NaN.
  bool keeps_nan = false;

  // What a split copy sends to one AIV.
  FixpipeCopy half(uint32_t sub_block) const;
  bool plain() const { return layout == ResultLayout::Nd || layout == ResultLayout::Dn; }
  int64_t src_row_bytes() const { return int64_t{layout == ResultLayout::Dn ? src_row_step : 1} * kStripRowBytes; }

  bool empty() const { return m == 0 || n == 0 || matrices == 0; }
  // n, rounded up to what the layout moves.
  uint32_t columns() const;
  // How many columns lie side by side in dst. The last group may be narrower.
  uint32_t group_columns() const;
  Ref source(uint32_t matrix, uint32_t row, uint32_t column) const;
  Ref target(uint32_t matrix, uint32_t row, uint32_t column) const;
  int64_t src_strip_bytes() const { return int64_t{src_stride} * kStripRowBytes; }

  // Adds the unit blocks of this instruction: those that its strips overlap, with m rounded up to whole fractals.
  void unit_blocks(Footprint& blocks) const;

  static Pipe pipe() { return Pipe::FIX; }
  void check(Rules& rules) const;
  void touch(Footprint& footprint) const;
  void flow(Flow& flow) const;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("dst", self.dst);
    visit("src", self.src);
    visit("parameters", self.parameters);
    visit("dst_type", self.dst_type);
    visit("src_type", self.src_type);
    visit("layout", self.layout);
    visit("m", self.m);
    visit("n", self.n);
    visit("src_stride", self.src_stride);
    visit("dst_stride", self.dst_stride);
    visit("matrices", self.matrices);
    visit("src_matrix_rows", self.src_matrix_rows);
    visit("dst_matrix_stride", self.dst_matrix_stride);
    visit("scaling", self.scaling);
    visit("parameter", self.parameter);
    visit("activation", self.activation);
    visit("leak", self.leak);
    visit("saturate", self.saturate);
    visit("atomic", self.atomic);
    visit("unit_flag", self.unit_flag);
    visit("src_row_step", self.src_row_step);
    visit("split", self.split);
    visit("hybrid", self.hybrid);
    visit("keeps_nan", self.keeps_nan);
  }
};

// Marks every unit block of L0C empty.
struct UnitFlagReset {
  static constexpr const char* kName = "reset_unit_flags";

  static Pipe pipe() { return Pipe::FIX; }

  template <class Self, class Visit>
  static void fields(Self& /*self*/, Visit&& /*visit*/) {}
};

}  // namespace ascemu
