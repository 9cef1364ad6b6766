#include "isa/model/insn/vector/quantize.h"

#include "isa/model/insn/flow.h"
#include "isa/model/insn/rules.h"
#include "isa/model/insn/vector/layout.h"

namespace ascemu {
namespace {

template <class Visit>
void for_each_quantized_run(const LaneQuantize& insn, Visit&& visit) {
  const Lanes lanes(insn.mask, kMaskBits);
  for (uint32_t repeat = 0; repeat < lanes.repeats(); ++repeat) {
    lanes.active(repeat).for_each_run(LaneQuantize::kLanesPerBlock,
                                      [&](uint32_t lane, uint32_t count) { visit(repeat, lane, count); });
  }
}

}  // namespace

Ref LaneQuantize::result(uint32_t repeat, uint32_t lane) const {
  const uint32_t within = lane % kLanesPerBlock;
  return LaneOperand(dst, DType::I16).ref(repeat, lane - within) + (within + (upper_half ? kLanesPerBlock : 0));
}

void LaneQuantize::check(Rules& rules) const {
  Lanes::check(mask, rules);
  if (mask.mode == MaskMode::Count) {
    rules.range("the element count", static_cast<int64_t>(mask.low), 0, rules.generation().bytes[Space::UB]);
  }
  rules.operand("dst", dst.at, Space::UB);
  rules.operand("src", src.at, Space::UB);
  if (per_lane) rules.operand("the table set by SetDeqScale", table, Space::UB);
  LaneLayout{{mask, kMaskBits}, {dst, DType::I16}, LaneOperand(src, DType::I16)}.check_overlaps(rules, false);
}

void LaneQuantize::touch(Footprint& footprint) const {
  const Lanes lanes(mask, kMaskBits);
  if (lanes.empty()) return footprint.add(Use::Skipped, "dst", dst.at, 1);
  lanes.touch(footprint, Use::Read, "src", {src, DType::I16});
  if (per_lane) footprint.add(Use::Read, "the table set by SetDeqScale", table, kLanesPerBlock * sizeof word);
  for_each_quantized_run(*this, [&](uint32_t repeat, uint32_t lane, uint32_t count) {
    footprint.add(Use::Write, "dst", result(repeat, lane), count);
  });
}

void LaneQuantize::flow(Flow& flow) const {
  const LaneOperand source(src, DType::I16);
  for_each_quantized_run(*this, [&](uint32_t repeat, uint32_t lane, uint32_t count) {
    flow.lanes(result(repeat, lane), 1, source.ref(repeat, lane), sizeof(int16_t), count);
    if (per_lane) flow.lanes(result(repeat, lane), 1, table + int64_t{lane % kLanesPerBlock} * 8, sizeof word, count);
  });
}

}  // namespace ascemu
