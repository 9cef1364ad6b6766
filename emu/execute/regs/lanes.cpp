// Instructions that work lane by lane.

#include <cstring>

#include "emu/execute/regs/engine.h"
#include "emu/execute/regs/lane_moves.h"

namespace ascemu::regs {
namespace {

Bits active_groups(const Engine& engine, const ReadyStep& ready) {
  return engine.mask_of(ready).groups_by(ready.shape.group, ready.source_at);
}

// The lanes of a source side by side, as a kernel takes them.
const std::byte* dense_source(Engine& engine, const ReadyStep& ready, RegRole role) {
  LaneBuffer& buffer = engine.scratch[role == RegRole::A ? 0 : 1];
  const uint32_t size = bytes_of(ready.code.from);
  if (role == RegRole::B && ready.code.has(RegCode::kScalar)) {
    fill_lanes(buffer.bytes, ready.scalar(), size, ready.args.count * size);
    return buffer.bytes;
  }
  if (ready.shape.source_bytes.all()) return engine.lanes(ready, role, ready.code.from, buffer);
  pick_lanes(buffer.bytes, engine.value(ready.id(role)), size, ready.shape.group / size, ready.code.part,
             kVectorBytes / ready.shape.group);
  return buffer.bytes;
}

// Returns the results side by side.
std::byte* call_kernel(Engine& engine, ReadyStep& ready, LaneKernel kernel) {
  KernelArgs& args = ready.args;
  args.dst = engine.scratch[3].bytes;
  args.src0 = dense_source(engine, ready, RegRole::A);
  args.src1 = dense_source(engine, ready, RegRole::B);
  if (ready.shape.reads_result) args.src2 = engine.lanes(ready, RegRole::Dst, ready.code.type, engine.scratch[2]);
  kernel(args);
  return args.dst;
}

// The usual case: one register to an operand, all of one width.
void compute_plain(Engine& engine, ReadyStep& ready) {
  KernelArgs& args = ready.args;
  const RegId dst = ready.id(RegRole::Dst);
  args.dst = engine.spare();
  args.src0 = engine.value(ready.id(RegRole::A));
  args.src1 =
      ready.code.has(RegCode::kScalar) ? dense_source(engine, ready, RegRole::B) : engine.value(ready.id(RegRole::B));
  args.src2 = engine.value(dst);
  ready.kernel(args);
  const Bits active = active_groups(engine, ready);
  active.all() ? engine.assign(dst) : engine.assign_lanes(ready, args.dst, active);
  engine.log_lanes(ready, active);
}

void compute(Engine& engine, ReadyStep& ready) {
  const LaneShape& shape = ready.shape;
  const std::byte* result = call_kernel(engine, ready, ready.kernel);
  if (!shape.result_bytes.all()) {
    const uint32_t size = bytes_of(ready.code.type);
    spread_lanes(engine.spare(), result, size, shape.group / size, ready.code.part, kVectorBytes / shape.group);
    result = engine.spare();
  }
  const Bits active = active_groups(engine, ready);
  engine.assign_lanes(ready, result, active & shape.result_bytes);
  engine.log_lanes(ready, active);
}

void move_lanes(Engine& engine, ReadyStep& ready) {
  const Bits active = active_groups(engine, ready);
  engine.assign_lanes(ready, dense_source(engine, ready, ready.code.op == RegOp::Move ? RegRole::A : RegRole::B),
                      active);
  engine.log_lanes(ready, active);
}

void select_lanes(Engine& engine, ReadyStep& ready) {
  const Bits active = active_groups(engine, ready);
  const auto& operands = ready.operands;
  const bool pair = ready.is_pair(RegRole::Dst);
  blend_bytes(engine.spare(0), engine.value(operands[RegRole::A].id), engine.value(operands[RegRole::B].id), active);
  if (pair)
    blend_bytes(engine.spare(1), engine.value(operands[RegRole::A].upper), engine.value(operands[RegRole::B].upper),
                active);
  engine.assign(operands[RegRole::Dst].id, 0);
  if (pair) engine.assign(operands[RegRole::Dst].upper, 1);
  engine.log_lanes(ready, active);
}

void compare_lanes(Engine& engine, ReadyStep& ready) {
  Bits holds;
  std::memcpy(holds.words, call_kernel(engine, ready, ready.kernel), ready.args.count / 8);
  const Bits active = active_groups(engine, ready);
  engine.assign_mask(ready.id(RegRole::Dst), holds.stretched(ready.shape.group) & active);
  engine.log_lanes(ready, active);
}

// The instructions on 32-bit lanes whose results have 33 or 64 bits.
void compute_long(Engine& engine, ReadyStep& ready) {
  constexpr uint32_t kSize = sizeof(uint32_t);
  const RegOp op = ready.code.op;
  const bool has_carry = ready.id(RegRole::C) != kNoRegister;
  const Bits active = active_groups(engine, ready);
  const auto source = [&](RegRole role, uint32_t lane) {
    const uint64_t bits = lane_at(engine.value(ready.id(role)), kSize, lane);
    return op == RegOp::Mull && ready.code.from == DType::I32 ? static_cast<uint64_t>(static_cast<int32_t>(bits))
                                                              : bits;
  };
  uint64_t results[kVectorBytes / kSize] = {};
  for (uint32_t lane = 0; lane < std::size(results); ++lane) {
    if (!active.test(lane * kSize)) continue;
    const uint64_t a = source(RegRole::A, lane);
    const uint64_t b = source(RegRole::B, lane);
    const bool carry = has_carry ? engine.registers[ready.id(RegRole::C)].mask.test(lane * kSize) : op == RegOp::SubC;
    results[lane] = op == RegOp::Mull ? a * b : a + (op == RegOp::SubC ? b ^ UINT32_MAX : b) + (carry ? 1 : 0);
  }
  for (const uint32_t half : {0, 1}) {
    pick_lanes(engine.spare(half), reinterpret_cast<const std::byte*>(results), kSize, 2, half, std::size(results));
  }
  engine.assign(ready.id(RegRole::Dst), 0);
  op == RegOp::Mull ? engine.assign(ready.id(RegRole::Dst1), 1)
                    : engine.assign_mask(ready.id(RegRole::Dst1), bytes_to_bits(engine.spare(1)));
  engine.log_lanes(ready, active);
}

// Lanes of different widths meet in groups as wide as the wider, and 4-bit lanes go in twos.
void lay_out(ReadyStep& ready, const Rules& rules) {
  const RegCode& code = ready.code;
  const uint32_t together = std::min(bits_of(code.type), bits_of(code.from)) == 4 ? 2 : 1;
  const auto width = [&](DType type, RegRole role) {
    return bits_of(type) == 4 ? 1 : ready.stride(type, role) * together;
  };
  const uint32_t source = width(code.from, RegRole::A);
  const uint32_t result = width(code.type, RegRole::Dst);
  LaneShape& shape = ready.shape;
  shape.group = std::max(source, result);
  const bool pairs = ready.is_pair(RegRole::A) || ready.is_pair(RegRole::Dst);
  require_well_formed((!pairs || source == result) && ready.is_pair(RegRole::A) == ready.is_pair(RegRole::B));
  if (source != result) rules.range("the RegLayout", code.part, 0, shape.group / std::min(source, result) - 1);
  if (source < result) shape.source_bytes = Bits::pattern(shape.group, ready.source_at = code.part * source, source);
  if (result < source) shape.result_bytes = Bits::pattern(shape.group, code.part * result, result);
  shape.reads_result = code.op == RegOp::MulAddDst || code.op == RegOp::MulDstAdd;
  shape.selects = code.op == RegOp::Select;
  shape.plain = !pairs && source == result && ready.id(RegRole::Dst1) == kDiscarded;
  ready.args.count = kVectorBytes / shape.group * together;
}

LaneKernel kernel_of(const RegCode& code, uint64_t ctrl, KernelArgs& args) {
  if (code.op == RegOp::Compare) return compare_kernel(Relation{code.mode}, code.from, /*on_registers=*/true, args);
  if (code.op == RegOp::Arange && code.mode != 0) {
    args.position = static_cast<int64_t>(args.count) - 1;
    args.position_step = -1;
  }
  return lane_kernel({.op = facts_of(code.op).lane_op,
                      .dst_type = code.type,
                      .src_type = code.from,
                      .cast_mode = CastMode{code.mode},
                      .ctrl = ctrl,
                      .keeps_subnormals = code.has(RegCode::kKeepSubnormals),
                      .cast_saturates = code.has(RegCode::kSaturate)},
                     args);
}

}  // namespace

void prepare_lanes(ReadyStep& ready, const Engine& engine) {
  const RegOp op = ready.code.op;
  lay_out(ready, *engine.rules);
  if (op == RegOp::Move || op == RegOp::Duplicate) {
    ready.run = move_lanes;
  } else if (op == RegOp::Select) {
    ready.run = select_lanes;
  } else if (op == RegOp::Mull || op == RegOp::AddC || op == RegOp::SubC) {
    ready.run = compute_long;
  } else {
    require_well_formed(op == RegOp::Compare ? ready.code.mode < kEnumSize<Relation>
                                             : ready.code.mode < kEnumSize<CastMode>);
    ready.kernel = kernel_of(ready.code, engine.function.ctrl, ready.args);
    ready.run = op == RegOp::Compare ? compare_lanes : ready.shape.plain ? compute_plain : compute;
    ready.any_count = ready.run == compute_plain && op != RegOp::Arange;
  }
}

}  // namespace ascemu::regs
