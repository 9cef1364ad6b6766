#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "emu/execute/regs/engine.h"
#include "emu/execute/regs/indices.h"
#include "emu/execute/regs/lane_moves.h"

namespace ascemu::regs {
namespace {

const std::byte* view(Engine& engine, int64_t at, uint32_t bytes) {
  if (const std::byte* direct = engine.memory.untouched(at, bytes)) return direct;
  engine.memory.read(at, engine.scratch[0].bytes, bytes);
  return engine.scratch[0].bytes;
}

[[gnu::always_inline]] inline void load_whole(Engine& engine, const ReadyStep& ready, int32_t at) {
  const RegId dst = ready.id(RegRole::Dst);
  if (const std::byte* direct = engine.memory.untouched(at, kVectorBytes)) {
    engine.registers[dst].value = direct;
  } else {
    engine.memory.read(at, engine.spare(), kVectorBytes);
    engine.assign(dst);
  }
  engine.log_results(dst);
  engine.link_bytes(Target::First, 0, kMemory, at, kVectorBytes);
}

// Every other unit of two vectors goes to dst, and the rest to dst1 if there is one.
void load_alternate(Engine& engine, const ReadyStep& ready, int32_t at) {
  const uint32_t unit = bytes_of(ready.code.from);
  const std::byte* from = view(engine, at, 2 * kVectorBytes);
  engine.log_results(ready.id(RegRole::Dst), ready.id(RegRole::Dst1));
  for (const uint32_t which : {0, 1}) {
    const RegId dst = ready.id(which == 0 ? RegRole::Dst : RegRole::Dst1);
    if (dst == kDiscarded) continue;
    pick_lanes(engine.spare(), from, unit, 2, which, kVectorBytes / unit);
    engine.assign(dst);
    engine.link(Target(which), dense(unit), kMemory, spaced(unit, 2 * unit, at + which * unit), kVectorBytes / unit);
  }
}

void load_normal(Engine& engine, ReadyStep& ready) {
  load_whole(engine, ready, checked_address(engine, ready.address(), kBlockBytes));
}

void load_deinterleaved(Engine& engine, ReadyStep& ready) {
  load_alternate(engine, ready, checked_address(engine, ready.address(), kBlockBytes));
}

// Each unit fills, or starts, a wider place in the register.
void load_widened(Engine& engine, ReadyStep& ready) {
  const LoadMode mode{ready.code.mode};
  const uint32_t unit = bytes_of(ready.code.from);
  const uint32_t place = mode == LoadMode::Broadcast        ? kVectorBytes
                         : mode == LoadMode::ElementToBlock ? kBlockBytes
                         : mode == LoadMode::Unpack4        ? 4 * unit
                                                            : 2 * unit;
  const uint32_t count = kVectorBytes / place;
  const int32_t at = checked_address(engine, ready.address(), std::min(count * unit, kBlockBytes));
  const std::byte* from = view(engine, at, count * unit);
  const bool pads = mode == LoadMode::Unpack || mode == LoadMode::Unpack4;
  if (pads) {
    spread_lanes(engine.spare(), from, unit, place / unit, 0, count);
  } else if (mode == LoadMode::Upsample) {
    zip_lanes(engine.spare(), from, from, unit, count);
  } else {
    for (uint32_t i = 0; i < count; ++i) fill_lanes(engine.spare() + i * place, lane_at(from, unit, i), unit, place);
  }
  engine.assign(ready.id(RegRole::Dst));
  engine.log_results(ready.id(RegRole::Dst));
  engine.link(Target::First, spaced(pads ? unit : place, place), kMemory, dense(unit, at), count);
}

// `address_of(block)` gives nothing for a block that becomes zero.
template <class AddressOf>
void load_each_block(Engine& engine, const ReadyStep& ready, AddressOf&& address_of) {
  engine.log_results(ready.id(RegRole::Dst));
  std::memset(engine.spare(), 0, kVectorBytes);
  for (uint32_t block = 0; block < kBlocksPerRepeat; ++block) {
    const std::optional<int64_t> address = address_of(block);
    if (!address) continue;
    const int32_t at = checked_address(engine, *address, kBlockBytes);
    engine.memory.read(at, engine.spare() + block * kBlockBytes, kBlockBytes);
    engine.link_bytes(Target::First, block * kBlockBytes, kMemory, at, kBlockBytes);
  }
  engine.assign(ready.id(RegRole::Dst));
}

void load_repeated_block(Engine& engine, ReadyStep& ready) {
  load_each_block(engine, ready, [&](uint32_t) { return ready.address(); });
}

void load_strided_blocks(Engine& engine, ReadyStep& ready) {
  const Bits blocks = (engine.mask_of(ready) & Bits::heads(bytes_of(ready.code.type))).groups_touched(kBlockBytes);
  load_each_block(engine, ready, [&](uint32_t block) -> std::optional<int64_t> {
    if (!blocks.test(block * kBlockBytes)) return std::nullopt;
    return ready.address() + block_offset(ready, block);
  });
  engine.link(Target::First, dense(kBlockBytes), ready.id(RegRole::Mask), dense(kBlockBytes), kBlocksPerRepeat);
}

void gather_blocks(Engine& engine, ReadyStep& ready) {
  constexpr uint32_t kOffsetBytes = sizeof(uint32_t);
  load_each_block(engine, ready, [&](uint32_t block) -> std::optional<int64_t> {
    const Elements offset = dense(kOffsetBytes, block * kOffsetBytes);
    const Elements to = dense(kBlockBytes, block * kBlockBytes);
    engine.link(Target::First, to, ready.id(RegRole::Mask), offset, 1);
    if (!engine.mask_of(ready).test(offset.at)) return std::nullopt;
    engine.link(Target::First, to, ready.id(RegRole::B), offset, 1);
    return ready.address() + static_cast<int64_t>(lane_at(engine.value(ready.id(RegRole::B)), kOffsetBytes, block));
  });
}

// For indices that are as wide as the lanes. Returns false if a store or an end of UB is in the way.
template <class Lane>
bool gather_directly(Engine& engine, const ReadyStep& ready, const Indices& indices) {
  constexpr uint32_t kLanes = kVectorBytes / sizeof(Lane);
  std::byte* chosen = engine.scratch[0].bytes;
  blend_bytes(chosen, engine.value(ready.id(RegRole::B)), kZeroLanes.bytes, indices.active);
  // At least the greatest, and quicker to get.
  Lane any = 0;
  for (uint32_t lane = 0; lane < kLanes; ++lane) any |= read_lane<Lane>(chosen, lane);
  const std::byte* from = engine.memory.untouched(ready.address(), (int64_t{any} + 1) * sizeof(Lane));
  if (from == nullptr) {
    Lane most = 0;
    for (uint32_t lane = 0; lane < kLanes; ++lane) most = std::max(most, read_lane<Lane>(chosen, lane));
    from = engine.memory.untouched(ready.address(), (int64_t{most} + 1) * sizeof(Lane));
    if (from == nullptr) return false;
  }
  std::byte* result = engine.spare();
  for (uint32_t lane = 0; lane < kLanes; ++lane)
    write_lane(result, lane, read_lane<Lane>(from, read_lane<Lane>(chosen, lane)));
  engine.assign_lanes(ready, result, indices.active);
  return true;
}

void gather(Engine& engine, ReadyStep& ready) {
  const Indices indices(engine, ready, RegRole::Dst);
  const uint32_t size = indices.element;
  if (!engine.logs && ready.code.flags == 0 && size == indices.stride && size == bytes_of(ready.code.index) &&
      (size == 2 ? gather_directly<uint16_t>(engine, ready, indices)
                 : size == 4 && gather_directly<uint32_t>(engine, ready, indices))) {
    return;
  }
  const RegOperand& dst = ready.operands[RegRole::Dst];
  std::byte* result = engine.scratch[0].bytes;
  std::memset(result, 0, sizeof(LaneBuffer));
  engine.log(Effect::Kind::ActiveResults, indices.active, dst.id, dst.upper);
  for (uint32_t half = 0; half < indices.halves; ++half) indices.link_to(engine, Target(half));
  indices.for_each_run([&](uint32_t lane, int32_t at, uint32_t count) {
    const std::byte* from = engine.memory.untouched(at, count * indices.element);
    for (uint32_t i = 0; i < count; ++i) {
      std::byte* to = result + (lane + i) * indices.stride * indices.halves;
      from != nullptr ? static_cast<void>(std::memcpy(to, from + i * indices.element, indices.element))
                      : engine.memory.read(at + i * indices.element, to, indices.element);
    }
    for (uint32_t half = 0; half < indices.halves; ++half) {
      engine.link(Target(half), indices.in_register(lane), kMemory, indices.in_memory(at, half), count);
    }
  });
  engine.assign_lanes(ready, result, Bits::every());
}

void start_walk(Engine& engine, ReadyStep& ready) {
  engine.registers[ready.id(RegRole::C)].next_address = ready.address();
}

void load_unaligned(Engine& engine, ReadyStep& ready) {
  const int32_t at = checked_address(engine, ready.address(), bytes_of(ready.code.type));
  if (ready.id(RegRole::C) != kNoRegister) {
    std::optional<int64_t>& next = engine.registers[ready.id(RegRole::C)].next_address;
    if (at % kBlockBytes != 0 && (!next || *next / kBlockBytes != at / kBlockBytes)) {
      engine.warn(
          FindingKind::BadOperand, engine.step,
          fmt::format("the unaligned register does not hold the block of UB offset {}, so on the card the first "
                      "{} bytes are wrong",
                      at, round_up(at, kBlockBytes) - at),
          "call LoadUnAlignPre with this address first");
    }
    next = int64_t{at} + static_cast<int32_t>(ready.high);
  }
  LoadMode{ready.code.mode} == LoadMode::Normal ? load_whole(engine, ready, at) : load_alternate(engine, ready, at);
}

void load_mask(Engine& engine, ReadyStep& ready) {
  const LoadMode mode{ready.code.mode};
  const uint32_t bits_per_byte = mode == LoadMode::Upsample ? 16 : mode == LoadMode::Downsample ? 4 : 8;
  const uint32_t bytes = kVectorBytes / bits_per_byte;
  const int32_t at = checked_address(engine, ready.address(), std::min(bytes, kBlockBytes));
  Bits loaded[2];
  engine.memory.read(at, reinterpret_cast<std::byte*>(loaded), bytes);
  Bits mask = loaded[0];
  if (mode == LoadMode::Upsample) mask = mask.stretched(2).groups_by(2);
  if (mode == LoadMode::Downsample) {
    const Bits low = loaded[0].squeezed(2);
    const Bits high = loaded[1].squeezed(2);
    mask = {{low.words[0], low.words[1], high.words[0], high.words[1]}};
  }
  engine.assign_mask(ready.id(RegRole::Dst), mask);
  engine.log_results(ready.id(RegRole::Dst));
  engine.link(Target::First, dense(bits_per_byte), kMemory, dense(1, at), bytes);
}

// The kernel's own code has had the value already.
void load_for_scalar(Engine& engine, ReadyStep& ready) {
  const uint32_t bytes = bytes_of(ready.code.type);
  engine.log_results();
  engine.link(Target::Nowhere, {}, kMemory, dense(bytes, checked_address(engine, ready.address(), 1)), 1);
}

}  // namespace

void prepare_load(ReadyStep& ready) {
  const RegCode& code = ready.code;
  const LoadMode mode{code.mode};
  const bool plain = mode == LoadMode::Normal || mode == LoadMode::Block;
  require_well_formed(code.mode < kEnumSize<LoadMode> &&
                      (plain || bytes_of(code.from) <= (mode == LoadMode::Unpack4 ? 1 : 4)));
  switch (code.op) {
    case RegOp::Load:
      ready.run = mode == LoadMode::Normal                                         ? load_normal
                  : mode == LoadMode::Block                                        ? load_repeated_block
                  : mode == LoadMode::Downsample || mode == LoadMode::Deinterleave ? load_deinterleaved
                                                                                   : load_widened;
      break;
    case RegOp::LoadBlocks: ready.run = load_strided_blocks; break;
    case RegOp::LoadUnAlignPre: ready.run = start_walk; break;
    case RegOp::LoadUnAlign:
      require_well_formed(mode == LoadMode::Normal || mode == LoadMode::Deinterleave);
      ready.run = load_unaligned;
      break;
    case RegOp::Gather:
      Indices::check(ready, RegRole::Dst);
      ready.run = gather;
      break;
    case RegOp::GatherB: ready.run = gather_blocks; break;
    case RegOp::LoadMask: ready.run = load_mask; break;
    default: ready.run = load_for_scalar;
  }
}

}  // namespace ascemu::regs
