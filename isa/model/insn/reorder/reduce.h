#pragma once

#include "isa/model/insn/vector/operands.h"
#include "isa/model/lane_op.h"

namespace ascemu {

class LaneSet;

ASCEMU_ENUM(ReduceOp, Sum, Max, Min)
// What is written for each group. The first four are in the order of the hardware's numbers.
ASCEMU_ENUM(ReduceOutput, ValueIndex, IndexValue, Value, Index, Nothing)

// Folds each group of lanes as a binary tree over adjacent pairs. A group with no active lane is not written,
// unless `fills_empty`. Whole repeats also leave a result over all repeats in a register: an extreme and its position
// in spr::kMaxMin, or, if nothing else is written, the totals added in sequence in spr::kAccumulator.
struct VReduce {
  static constexpr const char* kName = "vreduce";
  ReduceOp op = ReduceOp::Sum;
  ReduceGroup group = ReduceGroup::Repeat;
  ReduceOutput output = ReduceOutput::Value;
  DType type = DType::F32;
  Ref dst;
  // In units of one repeat's results.
  uint16_t dst_stride = 1;
  Strided src;
  LaneMask mask;
  bool saturate = false;
  // Stands for a library loop, so the repeat count may pass the limit of one instruction.
  bool looped = false;
  // A group with no active lane gets 0, or the infinity that no extreme can lose to.
  bool fills_empty = false;

  uint32_t group_lanes() const;
  uint32_t groups() const { return lanes_per_repeat(type) / group_lanes(); }
  uint32_t result_bytes() const;
  int64_t dst_pitch() const { return int64_t{dst_stride} * groups() * result_bytes(); }
  LaneSet groups_with(LaneSet active) const;
  bool sets_register() const {
    return group == ReduceGroup::Repeat && (op != ReduceOp::Sum || output == ReduceOutput::Nothing);
  }
  Ref result_register() const;

  static Pipe pipe() { return Pipe::V; }
  const char* mnemonic() const;
  void check(Rules& rules) const;
  void touch(Footprint& footprint) const;
  void flow(Flow& flow) const;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("op", self.op);
    visit("group", self.group);
    visit("output", self.output);
    visit("type", self.type);
    visit("dst", self.dst);
    visit("dst_stride", self.dst_stride);
    visit("src", self.src);
    visit("mask", self.mask);
    visit("saturate", self.saturate);
    visit("looped", self.looped);
    visit("fills_empty", self.fills_empty);
  }
};

}  // namespace ascemu
