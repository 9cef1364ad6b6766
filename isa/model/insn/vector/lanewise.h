#pragma once

#include "isa/model/insn/vector/operands.h"
#include "isa/model/lane_op.h"

namespace ascemu {

struct LaneLayout;

// Each active lane of dst is computed from the same lane of the sources: arithmetic, logic, casts, copies and fills.
struct LaneWise {
  static constexpr const char* kName = "lanewise";
  static constexpr int kCtrlModesShift = 48;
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
  uint64_t scalar = 0;
  // The rest are for dav-3510. The scalar can be the first operand, and can be the element at the start of src1.
  bool scalar_first = false;
  bool stored_scalar = false;
  bool keeps_subnormals = false;
  // The top of CTRL. On dav-2201 only kCtrlWrapCasts counts.
  uint16_t ctrl_modes = power_on_registers()[Register::Ctrl] >> kCtrlModesShift;

  static Pipe pipe() { return Pipe::V; }
  const char* mnemonic() const;
  void check(Rules& rules) const;
  void touch(Footprint& footprint) const;
  void flow(Flow& flow) const;
  LaneLayout layout() const;

  // The form of most calls, which needs no layout: the lanes are a plain array of whole bytes in each operand, and each
  // source is dst itself or lies apart from it.
  struct Plain {
    // 0 if the instruction has another form.
    int64_t lanes = 0;
    uint32_t sources = 0;
    bool reads_dst = false;
  };
  Plain plain() const;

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
    visit("scalar_first", self.scalar_first);
    visit("stored_scalar", self.stored_scalar);
    visit("keeps_subnormals", self.keeps_subnormals);
    visit("ctrl_modes", self.ctrl_modes);
  }
};

}  // namespace ascemu
