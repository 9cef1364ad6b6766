// Instructions that work lane by lane.

#include <algorithm>
#include <cstring>

#include "emu/execute/regs/engine.h"
#include "emu/execute/regs/lane_moves.h"

namespace ascemu::regs {
namespace {

Bits active_groups(const Engine& engine, const ReadyStep& ready) {
  return engine.mask_of(ready).groups_by(ready.shape.group, ready.source_at);
}

bool all_active(const Engine& engine, const ReadyStep& ready) {
  return engine.mask_of(ready).has_in_each_word(ready.governing);
}

void fill_scalar_lanes(ReadyStep& ready) {
  ready.filled_low = ready.low;
  std::ranges::fill(ready.scalar_lanes, repeated_lane(ready.scalar(), bytes_of(ready.code.from)));
}

const std::byte* scalar_source(ReadyStep& ready) {
  if (ready.filled_low != ready.low) fill_scalar_lanes(ready);
  return reinterpret_cast<const std::byte*>(ready.scalar_lanes);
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

// Puts the results side by side.
void call_kernel(Engine& engine, ReadyStep& ready, std::byte* results) {
  KernelArgs& args = ready.args;
  args.dst = results;
  args.src0 = dense_source(engine, ready, RegRole::A);
  args.src1 = ready.code.has(RegCode::kScalar)      ? scalar_source(ready)
              : ready.id(RegRole::B) == kNoRegister ? kZeroLanes.bytes
                                                    : dense_source(engine, ready, RegRole::B);
  if (ready.shape.reads_result) args.src2 = engine.lanes(ready, RegRole::Dst, ready.code.type, engine.scratch[2]);
  ready.kernel(args);
}

[[gnu::noinline]] void finish_masked(Engine& engine, const ReadyStep& ready, const std::byte* result) {
  const Bits active = active_groups(engine, ready);
  engine.assign_lanes(ready, result, active & ready.shape.result_bytes);
  engine.log_lanes(ready, active);
}

[[gnu::noinline]] void log_all_active(Engine& engine, const ReadyStep& ready) {
  engine.log_lanes(ready, Bits::every());
}

// The result lies in the spare register, with zeros in the bytes that are not `result_bytes`.
[[gnu::always_inline]] inline void finish(Engine& engine, const ReadyStep& ready) {
  if (!all_active(engine, ready)) return finish_masked(engine, ready, engine.spare());
  engine.assign(ready.id(RegRole::Dst));
  if (engine.logs) log_all_active(engine, ready);
}

// The usual case: one register to an operand, all of one width.
void compute_plain(Engine& engine, ReadyStep& ready) {
  KernelArgs& args = ready.args;
  args.dst = engine.spare();
  args.src0 = engine.value(ready.id(RegRole::A));
  args.src1 = ready.code.has(RegCode::kScalar) ? scalar_source(ready) : engine.value(ready.id(RegRole::B));
  args.src2 = engine.value(ready.id(RegRole::Dst));
  ready.kernel(args);
  finish(engine, ready);
}

void compute_to_whole_lanes(Engine& engine, ReadyStep& ready) {
  call_kernel(engine, ready, engine.spare());
  finish(engine, ready);
}

void compute_to_pair(Engine& engine, ReadyStep& ready) {
  call_kernel(engine, ready, engine.scratch[3].bytes);
  finish_masked(engine, ready, engine.scratch[3].bytes);
}

void compute_to_narrow_lanes(Engine& engine, ReadyStep& ready) {
  const uint32_t size = bytes_of(ready.code.type);
  const uint32_t group = ready.shape.group;
  call_kernel(engine, ready, engine.scratch[3].bytes);
  spread_lanes(engine.spare(), engine.scratch[3].bytes, size, group / size, ready.code.part, kVectorBytes / group);
  ready.code.has(RegCode::kMerge) ? finish_masked(engine, ready, engine.spare()) : finish(engine, ready);
}

void move_lanes(Engine& engine, ReadyStep& ready) {
  finish_masked(engine, ready, dense_source(engine, ready, ready.code.op == RegOp::Move ? RegRole::A : RegRole::B));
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
  call_kernel(engine, ready, engine.scratch[3].bytes);
  const Bits active = active_groups(engine, ready);
  engine.assign_mask(ready.id(RegRole::Dst), heads_of_lanes(engine.scratch[3].bytes, ready.shape.group) & active);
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
  ready.governing = Bits::head_word(shape.group) << ready.source_at;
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
    ready.run = op == RegOp::Compare             ? compare_lanes
                : ready.shape.plain              ? compute_plain
                : ready.is_pair(RegRole::Dst)    ? compute_to_pair
                : ready.shape.result_bytes.all() ? compute_to_whole_lanes
                                                 : compute_to_narrow_lanes;
    if (ready.code.has(RegCode::kScalar)) {
      ready.args.src1_index_mask = 0;
      fill_scalar_lanes(ready);
    }
    ready.any_count = ready.run == compute_plain && op != RegOp::Arange;
  }
}

}  // namespace ascemu::regs
