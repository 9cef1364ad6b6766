#include "isa/model/insn/reorder/reduce.h"

#include <algorithm>

#include "isa/model/chip/reorder_table.h"
#include "isa/model/insn/flow.h"
#include "isa/model/insn/rules.h"
#include "isa/model/insn/vector/lanes.h"
#include "isa/model/insn/vector/spr.h"

namespace ascemu {

uint32_t VReduce::group_lanes() const {
  if (group == ReduceGroup::Pair) return 2;
  return lanes_per_repeat(type) / (group == ReduceGroup::Block ? kBlocksPerRepeat : 1);
}

uint32_t VReduce::result_bytes() const {
  switch (output) {
    case ReduceOutput::Value: return bytes_of(type);
    case ReduceOutput::Index: return sizeof(uint32_t);
    case ReduceOutput::Nothing: return 0;
    default: return 2 * bytes_of(type);
  }
}

LaneSet VReduce::groups_with(LaneSet active) const {
  const uint32_t lanes = group_lanes();
  if (fills_empty) return LaneSet::first(groups());
  if (active.is_prefix()) return LaneSet::first(ceil_div(active.end(), lanes));
  uint64_t bits = 0;
  for (uint32_t i = 0; i < groups(); ++i) bits |= active.slice(i * lanes, lanes).empty() ? 0 : uint64_t{1} << i;
  return {bits, 0};
}

Ref VReduce::result_register() const { return op == ReduceOp::Sum ? spr::kAccumulator : spr::kMaxMin; }

const char* VReduce::mnemonic() const {
  static constexpr EnumArray<ReduceOp, const char*> kOfBlock{{"vcgadd", "vcgmax", "vcgmin"}};
  static constexpr EnumArray<ReduceOp, const char*> kOfRepeat{{"vcadd", "vcmax", "vcmin"}};
  if (group == ReduceGroup::Pair) return "vcpadd";
  return group == ReduceGroup::Block ? kOfBlock[op] : kOfRepeat[op];
}

void VReduce::check(Rules& rules) const {
  const ReorderTable& table = kReorderTables[rules.generation().arch];
  rules.type("the type", type, group == ReduceGroup::Repeat ? table.reduce | table.reduce_repeats : table.reduce);
  const bool output_exists =
      output == ReduceOutput::Value ||
      (group == ReduceGroup::Repeat && (op == ReduceOp::Sum) == (output == ReduceOutput::Nothing));
  if (!output_exists || (group == ReduceGroup::Pair && op != ReduceOp::Sum)) {
    Rules::fail(FindingKind::BadOperand, format_text("there is no %s over a %s with the output %s", name_of(op),
                                                     name_of(group), name_of(output)));
  }
  if (looped && mask.mode == MaskMode::Bits) {
    rules.range("the repeat count", mask.repeat, 0, rules.generation().bytes[Space::UB]);
  } else {
    Lanes::check(mask, rules);
  }
  rules.operand("src", src.at, {Space::UB});
  if (output != ReduceOutput::Nothing) {
    rules.operand("dst", dst, {Space::UB}, std::min(groups() * result_bytes(), kBlockBytes));
  }
}

void VReduce::touch(Footprint& footprint) const {
  const Lanes lanes(mask, lanes_per_repeat(type));
  const int64_t bytes = result_bytes();
  if (lanes.empty()) return footprint.add(Use::Skipped, "dst", dst, bytes);
  lanes.touch(footprint, Use::Read, "src", {src, type});
  if (sets_register()) footprint.add(Use::Write, "the result register", result_register(), sizeof(uint64_t));

  const auto write = [&](LaneSet written, uint32_t first, uint32_t repeats) {
    written.for_each_run(kMaskBits, [&](uint32_t result, uint32_t count) {
      footprint.add(Use::Write, "dst", dst + (first * dst_pitch() + result * bytes), count * bytes,
                    {{repeats, dst_pitch()}});
    });
  };
  const uint32_t last = lanes.repeats() - 1;
  const LaneSet each = groups_with(lanes.active(0)), tail = groups_with(lanes.active(last));
  if (each == tail) return write(each, 0, last + 1);
  write(each, 0, last);
  write(tail, last, 1);
}

void VReduce::flow(Flow& flow) const {
  const Lanes lanes(mask, lanes_per_repeat(type));
  const LaneOperand from(src, type);
  const uint32_t grain = std::min(group_lanes(), from.lanes_per_block());
  for (uint32_t repeat = 0; repeat < lanes.repeats(); ++repeat) {
    lanes.active(repeat).for_each_run(grain, [&](uint32_t lane, uint32_t count) {
      const Ref run = from.ref(repeat, lane);
      if (!flow.any_undefined(run, from.bytes(count))) return;
      const Ref result = dst + (repeat * dst_pitch() + lane / group_lanes() * result_bytes());
      if (output != ReduceOutput::Nothing) flow.mix(result, result_bytes(), run, from.bytes(count));
      if (sets_register()) flow.mix(result_register(), sizeof(uint64_t), run, from.bytes(count));
    });
  }
}

}  // namespace ascemu
