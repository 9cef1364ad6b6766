#include <cstring>

#include "emu/execute/regs/engine.h"

namespace ascemu::regs {
namespace {

Bits first_lanes(uint32_t count, uint32_t size) {
  return count >= kVectorBytes / size ? Bits::heads(size) : Bits::heads(size) & Bits::below(count * size);
}

Bits lanes_of_pattern(LanePattern pattern, uint32_t size) {
  const uint32_t lanes = kVectorBytes / size;
  switch (pattern) {
    case LanePattern::ALL: return first_lanes(lanes, size);
    case LanePattern::VL1:
    case LanePattern::VL2:
    case LanePattern::VL3: return first_lanes(index_of(pattern), size);
    case LanePattern::M3: {
      Bits bits;
      for (uint32_t lane = 0; lane < lanes; lane += 3) bits.set(lane * size);
      return bits;
    }
    case LanePattern::M4: return Bits::heads(4 * size);
    case LanePattern::H: return first_lanes(lanes / 2, size);
    case LanePattern::Q: return first_lanes(lanes / 4, size);
    case LanePattern::ALLF: return {};
    default: return first_lanes(4 << (index_of(pattern) - index_of(LanePattern::VL4)), size);
  }
}

void set_constant(Engine& engine, const ReadyStep& ready, const Bits& mask) {
  engine.assign_mask(ready.id(RegRole::Dst), mask, true);
  engine.log_results(ready.id(RegRole::Dst));
}

void create_mask(Engine& engine, ReadyStep& ready) {
  set_constant(engine, ready, lanes_of_pattern(LanePattern{ready.code.mode}, bytes_of(ready.code.type)));
}

void update_mask(Engine& engine, ReadyStep& ready) {
  set_constant(engine, ready, first_lanes(ready.low, bytes_of(ready.code.type)));
}

void move_mask(Engine& engine, ReadyStep& ready) {
  const uint32_t size = bytes_of(ready.code.type);
  set_constant(engine, ready,
               Bits{{engine.function.mask_low, engine.function.mask_high}}.stretched(size).groups_by(size));
}

void mask_from_bits(Engine& engine, ReadyStep& ready) {
  const uint32_t size = bytes_of(ready.code.type);
  const uint32_t bytes = sizeof(Bits) / size;
  Bits bits;
  std::memcpy(bits.words, engine.value(ready.id(RegRole::A)) + ready.code.part * bytes, bytes);
  engine.assign_mask(ready.id(RegRole::Dst), bits.stretched(size).groups_by(size));
  engine.log_results(ready.id(RegRole::Dst));
  engine.link(Target::First, dense(8 * size), ready.id(RegRole::A), dense(1, ready.code.part * bytes), bytes);
}

void combine_masks(Engine& engine, ReadyStep& ready) {
  const Register& a = engine.registers[ready.id(RegRole::A)];
  const Register& b = engine.registers[ready.id(RegRole::B)];
  const Register& governing = engine.registers[ready.id(RegRole::Mask)];
  Bits active = governing.mask;
  Bits result = a.mask;
  switch (ready.code.op) {
    case RegOp::MaskNot: result = ~a.mask; break;
    case RegOp::MaskAnd:
      result &= b.mask;
      // Where a mask of the tail is clear, the other source does not matter.
      if (a.constant) active &= a.mask;
      if (b.constant) active &= b.mask;
      break;
    case RegOp::MaskOr: result |= b.mask; break;
    case RegOp::MaskXor: result = a.mask ^ b.mask; break;
    default: break;
  }
  result &= active;
  if (ready.shape.selects) result |= b.mask & ~active;
  const bool constant = a.constant && governing.constant && (b.constant || ready.id(RegRole::B) == kNoRegister);
  engine.assign_mask(ready.id(RegRole::Dst), result, constant);
  engine.log_lanes(ready, active);
}

}  // namespace

void prepare_mask(ReadyStep& ready) {
  const RegCode& code = ready.code;
  switch (code.op) {
    case RegOp::CreateMask:
      require_well_formed(code.mode < kEnumSize<LanePattern>);
      ready.run = create_mask;
      break;
    case RegOp::UpdateMask: ready.run = update_mask; break;
    case RegOp::MoveMask: ready.run = move_mask; break;
    case RegOp::MaskFromBits:
      require_well_formed(code.part < 8 * bytes_of(code.type));
      ready.run = mask_from_bits;
      break;
    case RegOp::MaskInterleave:
    case RegOp::MaskDeInterleave:
    case RegOp::MaskPack:
    case RegOp::MaskUnPack: prepare_shuffle(ready); break;
    default: ready.shape.selects = code.op == RegOp::MaskSelect; ready.run = combine_masks;
  }
}

}  // namespace ascemu::regs
