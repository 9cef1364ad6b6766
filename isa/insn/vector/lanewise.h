#pragma once

#include "isa/base/lane_op.h"
#include "isa/insn/vector/operands.h"

namespace ascemu {

struct LaneLayout;

// Each active lane of dst is computed from the same lane of the sources: arithmetic, logic, casts, copies and fills.
struct LaneWise {
  static constexpr const char* kName = "lanewise";
  LaneOp op = LaneOp::Add;
  DType dst_type = DType::F16;
  DType src_type = DType::F16;
  CastMode cast_mode = CastMode::None;
  bool saturate = false;
  LaneMask mask;
  Strided dst;
  Strided src0;
  Strided src1;
  // The bits of a value of src_type; for Dequantize and AddDeqRelu, of the half scale.
  uint32_t scalar = 0;

  static Pipe pipe() { return Pipe::V; }
  const char* mnemonic() const;
  void check(Rules& rules) const;
  void touch(Footprint& footprint) const;
  void flow(Flow& flow) const;
  LaneLayout layout() const;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("op", self.op);
    visit("dst_type", self.dst_type);
    visit("src_type", self.src_type);
    visit("cast_mode", self.cast_mode);
    visit("saturate", self.saturate);
    visit("mask", self.mask);
    visit("dst", self.dst);
    visit("src0", self.src0);
    visit("src1", self.src1);
    visit("scalar", self.scalar);
  }
};

}  // namespace ascemu
