#include "isa/model/insn/vector/compare.h"

#include <algorithm>
#include <cstring>

#include "isa/model/chip/lane_table.h"
#include "isa/model/insn/flow.h"
#include "isa/model/insn/rules.h"
#include "isa/model/insn/vector/layout.h"
#include "isa/model/insn/vector/spr.h"

namespace ascemu {
namespace {

constexpr EnumSet<Space> kMaskSpaces{Space::UB, Space::SPR};
constexpr uint32_t kLanesPerByte = 8;

// Definedness is known by the byte. Poison in the padded tail of a tile must not spoil the valid bits that share its
// byte, so undefined lanes that only follow defined ones are let through.
void flow_into_byte(Flow& flow, const Ref& byte, const Ref& first, int64_t lane_bytes, LaneSet active) {
  if (!flow.any_undefined(first, kLanesPerByte * lane_bytes)) return;
  std::optional<Ref> undefined;
  bool any_defined = false;
  for (uint32_t lane = 0; lane < kLanesPerByte; ++lane) {
    if (!active.contains(lane)) continue;
    const Ref at = first + lane * lane_bytes;
    if (flow.any_undefined(at, lane_bytes)) {
      undefined = at;
    } else {
      any_defined = !undefined;
      if (undefined) break;
    }
  }
  if (undefined && !any_defined) flow.mix(byte, 1, *undefined, lane_bytes);
}

LaneLayout select_layout(const LaneSelect& insn, const Ref& bits) {
  const uint32_t width = lanes_per_repeat(insn.type);
  LaneLayout layout{{insn.mask, width}, {insn.dst, insn.type}, LaneOperand(insn.src0, insn.type)};
  if (insn.other == SelectOther::Tensor) layout.src1.emplace(insn.src1, insn.type);
  layout.src2.emplace(bits, 1, insn.selection == SelectBits::Repeated ? 0 : width / kLanesPerByte);
  return layout;
}

}  // namespace

LaneLayout LaneCompare::layout() const {
  const uint32_t width = lanes_per_repeat(type);
  LaneLayout layout{{mask, width}, {dst, 1, to_register() ? 0 : width / kLanesPerByte}, LaneOperand(src0, type)};
  if (!with_scalar) layout.src1.emplace(src1, type);
  return layout;
}

void LaneCompare::check(Rules& rules) const {
  rules.type(relation == Relation::EQ ? "the sources" : "the sources of a comparison other than EQ", type,
             kLaneTables[rules.generation().arch]->compared[relation]);
  Lanes::check(mask, rules);
  rules.operand("dst", dst, kMaskSpaces);
  rules.operand("src0", src0.at, Space::UB);
  if (!with_scalar) rules.operand("src1", src1.at, Space::UB);
  const bool whole_repeats =
      mask.mode == MaskMode::Count ? mask.low % lanes_per_repeat(type) == 0 : (mask.low & mask.high) == ~uint64_t{0};
  if (stored_scalar) rules.operand("the scalar", src1.at, Space::UB, bytes_of(type));
  if (!to_register() && !whole_repeats && !rules.generation().has_vector_registers)
    Rules::fail(FindingKind::BadOperand, "a comparison into UB takes no mask");
}

void LaneCompare::touch(Footprint& footprint) const {
  const LaneLayout operands = layout();
  operands.lanes.touch(footprint, Use::Read, "src0", *operands.src0);
  if (operands.src1) operands.lanes.touch(footprint, Use::Read, "src1", *operands.src1);
  if (stored_scalar) footprint.add(Use::Read, "the scalar", src1.at, bytes_of(type));
  if (operands.lanes.empty()) return operands.lanes.touch(footprint, Use::Write, "dst", operands.dst);
  if (!to_register()) return Lanes(written(), operands.lanes.width()).touch(footprint, Use::Write, "dst", operands.dst);
  footprint.add(Use::Write, "the compare mask", dst, spr::kCompareMaskBytes);
}

void LaneCompare::flow(Flow& flow) const {
  const LaneLayout operands = layout();
  const Lanes& lanes = operands.lanes;
  for (uint32_t repeat = to_register() ? lanes.repeats() - 1 : 0; repeat < lanes.repeats(); ++repeat) {
    for (uint32_t lane = 0; lane < lanes.active(repeat).end(); lane += kLanesPerByte) {
      if (stored_scalar) flow.mix(operands.dst.ref(repeat, lane), 1, src1.at, bytes_of(type));
      for (const auto* source : {&operands.src0, &operands.src1}) {
        if (!*source) continue;
        flow_into_byte(flow, operands.dst.ref(repeat, lane), (*source)->ref(repeat, lane), bytes_of(type),
                       lanes.active(repeat).slice(lane, kLanesPerByte));
      }
    }
  }
}

LaneLayout LaneSelect::layout(const MemoryView& memory) const {
  if (selection != SelectBits::Indirect) return select_layout(*this, bits);
  uint32_t offset = 0;
  std::memcpy(&offset, memory.at(bits), sizeof offset);
  return select_layout(*this, raw_ref(Space::UB, offset));
}

void LaneSelect::check(Rules& rules) const {
  rules.type("the operands", type, kLaneTables[rules.generation().arch]->selected);
  Lanes::check(mask, rules);
  rules.operand("selMask", bits, kMaskSpaces, selection == SelectBits::Repeated ? spr::kCompareMaskBytes : kBlockBytes);
  rules.operand("dst", dst.at, Space::UB);
  rules.operand("src0", src0.at, Space::UB);
  if (other == SelectOther::Tensor) rules.operand("src1", src1.at, Space::UB);
  if (other == SelectOther::Stored) rules.operand("src1", src1.at, kMaskSpaces, bytes_of(type));
  select_layout(*this, bits).check_overlaps(rules, false);
}

void LaneSelect::touch(Footprint& footprint) const {
  const LaneLayout operands = select_layout(*this, bits);
  if (selection == SelectBits::Indirect) {
    footprint.add(Use::Read, "the compare mask", bits, sizeof(uint32_t));
  } else {
    operands.lanes.touch(footprint, Use::Read, "selMask", *operands.src2);
  }
  operands.lanes.touch(footprint, Use::Read, "src0", *operands.src0);
  if (operands.src1) operands.lanes.touch(footprint, Use::Read, "src1", *operands.src1);
  if (other == SelectOther::Stored) footprint.add(Use::Read, "the compare mask", src1.at, bytes_of(type));
  operands.lanes.touch(footprint, Use::Write, "dst", operands.dst);
}

void LaneSelect::refine(Footprint& footprint, const MemoryView& memory) const {
  if (selection != SelectBits::Indirect) return;
  const LaneLayout operands = layout(memory);
  operands.lanes.touch(footprint, Use::Read, "selMask", *operands.src2);
}

void LaneSelect::flow(Flow& flow) const {
  const LaneLayout operands = layout(flow.memory());
  const LaneOperand& choices = *operands.src2;
  const uint32_t size = bytes_of(type);
  operands.lanes.flow(flow, operands.dst, choices);
  for (uint32_t repeat = 0; repeat < operands.lanes.repeats(); ++repeat) {
    const LaneSet active = operands.lanes.active(repeat);
    uint64_t words[2] = {};
    std::memcpy(words, flow.memory().at(choices.ref(repeat)), choices.bytes(active.end()));
    const LaneSet set = scalar_first ? ~LaneSet(words[0], words[1]) : LaneSet(words[0], words[1]);
    const auto follow = [&](LaneSet chosen, const LaneOperand& source) {
      (active & chosen).for_each_run(source.lanes_per_block(), [&](uint32_t lane, uint32_t count) {
        flow_run(flow, operands.dst, source, repeat, lane, count);
      });
    };
    const auto spread = [&](LaneSet chosen, const Ref& value, uint32_t bytes) {
      (active & chosen).for_each_run(operands.dst.lanes_per_block(), [&](uint32_t lane, uint32_t count) {
        flow.mix(operands.dst.ref(repeat, lane), count * size, value, bytes);
      });
    };
    follow(set, *operands.src0);
    if (operands.src1) follow(~set, *operands.src1);
    if (other == SelectOther::Stored) spread(~set, src1.at, size);
    if (selection == SelectBits::Indirect) spread(active, bits, sizeof(uint32_t));
  }
}

void MoveCompareMask::check(Rules& rules) const {
  rules.operand("dst", dst, kMaskSpaces, spr::kCompareMaskBytes);
  rules.operand("src", src, kMaskSpaces, spr::kCompareMaskBytes);
}

void MoveCompareMask::touch(Footprint& footprint) const {
  footprint.add(Use::Read, "src", src, spr::kCompareMaskBytes);
  footprint.add(Use::Write, "dst", dst, spr::kCompareMaskBytes);
}

void MoveCompareMask::flow(Flow& flow) const { flow.copy(dst, src, spr::kCompareMaskBytes); }

}  // namespace ascemu
