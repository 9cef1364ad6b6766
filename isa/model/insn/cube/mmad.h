#pragma once

#include "isa/model/insn/cube/fractals.h"

namespace ascemu {

// What the sums start from.
ASCEMU_ENUM(MmadStart, Zero, Result, Bias)
// Whether float inputs are first rounded to HF32, and where ties go.
ASCEMU_ENUM(Hf32Rounding, Off, TiesToEven, TiesAway)

// The other type that a right matrix may have beside this left one, or the same type.
constexpr DType sibling_of(DType left) {
  switch (left) {
    case DType::F8E4M3: return DType::F8E5M2;
    case DType::F8E5M2: return DType::F8E4M3;
    case DType::F4E2M1: return DType::F4E1M2;
    case DType::F4E1M2: return DType::F4E2M1;
    case DType::U8: return DType::I8;
    default: return left;
  }
}

// c (m x n) = start + a (m x k) * b (k x n). It reads no padding of a or b, and writes whole fractals of c as if that
// padding were zero.
struct MatMul {
  static constexpr const char* kName = "mmad";
  Ref c;
  Ref a;
  Ref b;
  Ref bias;
  DType type = DType::F16;
  uint16_t m = 0;
  uint16_t n = 0;
  uint16_t k = 0;
  MmadStart start = MmadStart::Zero;
  // Waits for, and flips, the blocks that `unit_blocks` gives.
  UnitFlag unit_flag = UnitFlag::Off;
  FractalOrder left_order = FractalOrder::Zz;
  // a is one row of adjacent elements.
  bool gemv = false;
  // The rows of a float matrix a are padded to 16 elements, not 8.
  bool pad_k_to_16 = false;
  // b holds two of every four elements along k, and the index buffer says which.
  bool sparse = false;
  Hf32Rounding hf32 = Hf32Rounding::Off;
  // Infinite sums become the largest float, and NaN becomes 0.
  bool saturate = false;
  // b has the sibling of `type`.
  bool mixed = false;
  // Every 32 elements of a line share an MX scale.
  bool scaled = false;
  // c holds halves.
  bool half_sums = false;

  DType right_type() const { return mixed ? sibling_of(type) : type; }
  uint32_t sum_bytes() const { return half_sums ? 2 : kSumBytes; }

  bool empty() const { return m == 0 || n == 0 || k == 0; }
  uint32_t row_tiles() const { return ceil_div(uint32_t{m}, kFractalRows); }
  uint32_t strips() const { return ceil_div(uint32_t{n}, kStripColumns); }
  int64_t strip_bytes() const { return int64_t{row_tiles()} * kFractalRows * kStripColumns * sum_bytes(); }
  int64_t result_bytes() const { return empty() ? 0 : strips() * strip_bytes(); }
  Ref sum_at(uint32_t row, uint32_t column) const {
    return c + (column / kStripColumns * strip_bytes() + (row * kStripColumns + column % kStripColumns) * sum_bytes());
  }
  // The bytes of one line of each operand.
  uint32_t left_depth() const { return ceil_div(k * bits_of(type), 8); }
  uint32_t right_depth() const { return sparse ? ceil_div(left_depth(), 4) * 2 : left_depth(); }
  Fractals left() const;
  Fractals right() const;
  // The scale of an element of a or b.
  Ref scale_of(const Ref& matrix, uint32_t line, uint32_t element) const;

  // Whether a following Mmad may accumulate into the same result with no PipeBarrier<PIPE_M> between them.
  bool orders_next_accumulation() const;
  // Adds the unit blocks of this instruction: both halves of every fractal of c.
  void unit_blocks(Footprint& blocks) const;

  static Pipe pipe() { return Pipe::M; }
  const char* mnemonic() const { return sparse ? "mmad_sparse" : scaled ? "mmad_mx" : kName; }
  void check(Rules& rules) const;
  void touch(Footprint& footprint) const;
  void flow(Flow& flow) const;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("c", self.c);
    visit("a", self.a);
    visit("b", self.b);
    visit("bias", self.bias);
    visit("type", self.type);
    visit("m", self.m);
    visit("n", self.n);
    visit("k", self.k);
    visit("start", self.start);
    visit("unit_flag", self.unit_flag);
    visit("left_order", self.left_order);
    visit("gemv", self.gemv);
    visit("pad_k_to_16", self.pad_k_to_16);
    visit("sparse", self.sparse);
    visit("hf32", self.hf32);
    visit("saturate", self.saturate);
    visit("mixed", self.mixed);
    visit("scaled", self.scaled);
    visit("half_sums", self.half_sums);
  }
};

}  // namespace ascemu
