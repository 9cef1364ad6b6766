#include <fmt/core.h>

#include <cstring>

#include "emu/execute/regs/engine.h"
#include "emu/execute/regs/indices.h"
#include "emu/execute/regs/lane_moves.h"

namespace ascemu::regs {
namespace {

void store_bytes(Engine& engine, int32_t at, RegId source, uint32_t from, uint32_t bytes) {
  engine.memory.write(at, engine.value(source) + from, bytes);
  engine.link_bytes(Target::Memory, at, source, from, bytes);
}

// `image` is what memory would hold if every lane of `unit` bytes were active, each taking `bytes` there.
void write_active(Engine& engine, int32_t at, const std::byte* image, const Bits& active, uint32_t unit,
                  uint32_t bytes) {
  dense(unit).for_each_run(kVectorBytes / unit, active, [&](uint32_t first, uint32_t stop) {
    engine.memory.write(at + first * bytes, image + first * bytes, (stop - first) * bytes);
  });
  engine.log(Effect::Kind::ActiveSources, active);
}

void store_normal(Engine& engine, ReadyStep& ready) {
  const int32_t at = checked_address(engine, ready.address(), kBlockBytes);
  const Bits active = engine.mask_of(ready).groups_by(bytes_of(ready.code.from));
  const std::byte* source = engine.value(ready.id(RegRole::A));
  if (active.all()) {
    engine.memory.write_vector(at, source);
    engine.log(Effect::Kind::ActiveSources, active);
  } else {
    write_active(engine, at, source, active, 1, 1);
  }
  engine.link_bytes(Target::Memory, at, ready.id(RegRole::A), 0, kVectorBytes);
}

void store_first(Engine& engine, ReadyStep& ready) {
  const uint32_t unit = bytes_of(ready.code.from);
  engine.log_results();
  store_bytes(engine, checked_address(engine, ready.address(), unit), ready.id(RegRole::A), 0, unit);
}

void store_packed(Engine& engine, ReadyStep& ready) {
  const uint32_t unit = bytes_of(ready.code.from);
  const uint32_t ratio = StoreMode{ready.code.mode} == StoreMode::Pack4 ? 4 : 2;
  const uint32_t kept = unit / ratio;
  const int32_t at = checked_address(engine, ready.address(), kBlockBytes);
  pick_lanes(engine.scratch[0].bytes, engine.value(ready.id(RegRole::A)), kept, ratio, 0, kVectorBytes / unit);
  write_active(engine, at, engine.scratch[0].bytes, engine.mask_of(ready).groups_by(unit), unit, kept);
  engine.link(Target::Memory, dense(kept, at), ready.id(RegRole::A), spaced(kept, unit), kVectorBytes / unit);
}

void store_interleaved(Engine& engine, ReadyStep& ready) {
  const uint32_t unit = bytes_of(ready.code.from);
  const uint32_t count = kVectorBytes / unit;
  const int32_t at = checked_address(engine, ready.address(), kBlockBytes);
  const bool masked = StoreMode{ready.code.mode} == StoreMode::MaskedInterleave;
  zip_lanes(engine.scratch[0].bytes, engine.value(ready.id(RegRole::A)), engine.value(ready.id(RegRole::B)), unit,
            count);
  write_active(engine, at, engine.scratch[0].bytes, masked ? engine.mask_of(ready).groups_by(unit) : Bits::every(),
               unit, 2 * unit);
  engine.link(Target::Memory, spaced(unit, 2 * unit, at), ready.id(RegRole::A), dense(unit), count);
  engine.link(Target::Memory, spaced(unit, 2 * unit, at + unit), ready.id(RegRole::B), dense(unit), count);
}

void store_strided_blocks(Engine& engine, ReadyStep& ready) {
  const Bits active = engine.mask_of(ready).groups_by(bytes_of(ready.code.type));
  engine.log(Effect::Kind::ActiveSources, active);
  active.for_each_run([&](uint32_t begin, uint32_t end) {
    for (uint32_t stop = 0; begin < end; begin = stop) {
      stop = std::min(end, round_up(begin + 1, kBlockBytes));
      const int64_t block = ready.address() + block_offset(ready, begin / kBlockBytes);
      store_bytes(engine, checked_address(engine, block, kBlockBytes) + begin % kBlockBytes, ready.id(RegRole::A),
                  begin, stop - begin);
    }
  });
}

// Of two lanes with the same index, the later wins.
void scatter(Engine& engine, ReadyStep& ready) {
  const Indices indices(engine, ready, RegRole::A);
  const RegOperand& a = ready.operands[RegRole::A];
  const std::byte* data = engine.lanes(ready, RegRole::A, ready.code.type, engine.scratch[0]);
  engine.log(Effect::Kind::ActiveResults, indices.active);
  indices.link_to(engine, Target::Nowhere);
  engine.log(Effect::Kind::ActiveSources, indices.active);
  indices.for_each_run([&](uint32_t lane, int32_t at, uint32_t count) {
    for (uint32_t i = 0; i < count; ++i) {
      engine.memory.write(at + i * indices.element, data + (lane + i) * indices.stride * indices.halves,
                          indices.element);
    }
    for (uint32_t half = 0; half < indices.halves; ++half) {
      engine.link(Target::Memory, indices.in_memory(at, half), half == 0 ? a.id : a.upper, indices.in_register(lane),
                  count);
    }
  });
}

void store_mask(Engine& engine, ReadyStep& ready) {
  const uint32_t factor = StoreMode{ready.code.mode} == StoreMode::Pack ? 2 : 1;
  const uint32_t bytes = sizeof(Bits) / factor;
  const int32_t at = checked_address(engine, ready.address(), bytes);
  const Bits bits = engine.registers[ready.id(RegRole::A)].mask.squeezed(factor);
  engine.memory.write(at, reinterpret_cast<const std::byte*>(bits.words), bytes);
  engine.log_results();
  engine.link(Target::Memory, dense(1, at), ready.id(RegRole::A), dense(8 * factor), bytes);
}

void store_number(Engine& engine, int32_t at, uint32_t value, uint32_t bytes) {
  engine.memory.write(at, reinterpret_cast<const std::byte*>(&value), bytes);
  engine.log_results();
  engine.link_bytes(Target::Memory, at, kNoRegister, 0, bytes);
}

void store_from_scalar(Engine& engine, ReadyStep& ready) {
  store_number(engine, checked_address(engine, ready.address(), 1), ready.high, bytes_of(ready.code.type));
}

void release_held(Engine& engine, RegId id) {
  Register& walk = engine.registers[id];
  const uint32_t bytes = std::exchange(walk.held_bytes, 0);
  if (bytes == 0) return;
  const auto at = static_cast<int32_t>(*walk.next_address - bytes);
  engine.log_results();
  store_bytes(engine, at, id, at & (kBlockBytes - 1), bytes);
}

void check_walk_goes_on(Engine& engine, RegId id, int64_t at) {
  const Register& walk = engine.registers[id];
  if (walk.held_bytes == 0 || *walk.next_address == at) return;
  engine.warn(
      FindingKind::BadOperand, engine.step,
      fmt::format("the unaligned register holds the {} bytes before UB offset {}, but this call is at offset {}, "
                  "so the card loses or misplaces them",
                  walk.held_bytes, *walk.next_address, at),
      "call StoreUnAlignPost where each run of stores ends, before the pointer moves elsewhere");
  release_held(engine, id);
}

// The bytes after the last block boundary wait in the unaligned register, each at its place in the block.
void store_to_walk(Engine& engine, RegId id, int32_t at, RegId source, uint32_t bytes) {
  const int32_t boundary = (at + static_cast<int32_t>(bytes)) & -int32_t{kBlockBytes};
  const uint32_t direct = id == kNoRegister ? bytes : std::max(boundary - at, 0);
  check_walk_goes_on(engine, id, at);
  if (direct > 0) release_held(engine, id);
  Register& walk = engine.registers[id];
  engine.log(Effect::Kind::Links, Bits::every(), id == kNoRegister ? kDiscarded : id, kDiscarded, walk.held_bytes > 0);
  store_bytes(engine, at, source, 0, direct);
  if (direct == bytes) return;
  const uint32_t place = (at + direct) % kBlockBytes;
  std::memmove(walk.own + place, engine.value(source) + direct, bytes - direct);
  engine.link_bytes(Target::First, place, source, direct, bytes - direct);
  walk.value = walk.own;
  walk.held_bytes += bytes - direct;
  walk.held_by_step = engine.step;
  walk.next_address = at + static_cast<int32_t>(bytes);
}

void store_unaligned(Engine& engine, ReadyStep& ready) {
  const uint32_t size = ready.stride(ready.code.type, RegRole::A);
  const int32_t at = checked_address(engine, ready.address(), size);
  const RegOperand& a = ready.operands[RegRole::A];
  const uint32_t most = ready.is_pair(RegRole::A) ? 2 * kVectorBytes : kVectorBytes;
  if (ready.high > most) {
    Rules::fail(FindingKind::BadOperand,
                fmt::format("the count stands for {} bytes, but the source has {}", ready.high, most),
                "store at most one register's elements at a time");
  }
  if (!ready.is_pair(RegRole::A)) return store_to_walk(engine, ready.id(RegRole::C), at, a.id, ready.high);
  for (uint32_t done = 0; done < ready.high; done += kVectorBytes) {
    const uint32_t count = kVectorBytes / 2 / size;
    zip_lanes(engine.spare(), engine.value(a.id) + done / 2, engine.value(a.upper) + done / 2, size, count);
    engine.assign(kTemporary);
    engine.log_results(kTemporary);
    engine.link(Target::First, spaced(size, 2 * size), a.id, dense(size, done / 2), count);
    engine.link(Target::First, spaced(size, 2 * size, size), a.upper, dense(size, done / 2), count);
    store_to_walk(engine, ready.id(RegRole::C), at + done, kTemporary, std::min(ready.high - done, kVectorBytes));
  }
}

int32_t past_address_register(Engine& engine, const ReadyStep& ready) {
  engine.reads_address_register |= !engine.writes_address_register;
  return checked_address(engine, ready.address() + engine.address_register, 1);
}

void store_squeezed(Engine& engine, ReadyStep& ready) {
  const uint32_t bytes = std::exchange(engine.squeezed_bytes, 0);
  store_to_walk(engine, ready.id(RegRole::C), past_address_register(engine, ready), ready.id(RegRole::A), bytes);
  if (ready.code.mode != 0) engine.address_register += bytes;
}

void store_address_register(Engine& engine, ReadyStep& ready) {
  engine.reads_address_register |= !engine.writes_address_register;
  const auto value = static_cast<uint32_t>(engine.address_register + engine.squeezed_bytes);
  store_number(engine, checked_address(engine, ready.address(), sizeof value), value, sizeof value);
}

void store_mask_unaligned(Engine& engine, ReadyStep& ready) {
  const uint32_t size = bytes_of(ready.code.type);
  const uint32_t bytes = sizeof(Bits) / size;
  const Bits bits = engine.registers[ready.id(RegRole::A)].mask.squeezed(size);
  std::memcpy(engine.spare(), bits.words, bytes);
  engine.assign(kTemporary);
  engine.log_results(kTemporary);
  engine.link(Target::First, dense(1), ready.id(RegRole::A), dense(8 * size), bytes);
  store_to_walk(engine, ready.id(RegRole::C), checked_address(engine, ready.address(), bytes), kTemporary, bytes);
}

void end_walk(Engine& engine, ReadyStep& ready) {
  const RegId id = ready.id(RegRole::C);
  check_walk_goes_on(engine, id, ready.code.mode != 0 ? past_address_register(engine, ready) : ready.address());
  release_held(engine, id);
}

}  // namespace

void prepare_store(ReadyStep& ready) {
  const RegCode& code = ready.code;
  const uint32_t unit = bytes_of(code.from);
  switch (code.op) {
    case RegOp::Store:
      switch (StoreMode{code.mode}) {
        case StoreMode::Normal: ready.run = store_normal; break;
        case StoreMode::FirstElement: ready.run = store_first; break;
        case StoreMode::Pack:
        case StoreMode::Pack4:
          require_well_formed(StoreMode{code.mode} == StoreMode::Pack ? unit > 1 : unit == 4);
          ready.run = store_packed;
          break;
        default: require_well_formed(unit <= 4 && code.mode < kEnumSize<StoreMode>); ready.run = store_interleaved;
      }
      break;
    case RegOp::StoreBlocks: ready.run = store_strided_blocks; break;
    case RegOp::StoreUnAlign: ready.run = store_unaligned; break;
    case RegOp::StoreSqueezed: ready.run = store_squeezed; break;
    case RegOp::StoreUnAlignPost: ready.run = end_walk; break;
    case RegOp::Scatter:
      Indices::check(ready, RegRole::A);
      ready.run = scatter;
      break;
    case RegOp::StoreMask: ready.run = store_mask; break;
    case RegOp::StoreMaskUnAlign: ready.run = store_mask_unaligned; break;
    case RegOp::StoreSpr: ready.run = store_address_register; break;
    default: ready.run = store_from_scalar;
  }
}

void finish_stores(Engine& engine) {
  for (const Register& walk : engine.registers) {
    if (walk.held_bytes == 0) continue;
    engine.warn(FindingKind::BadOperand, walk.held_by_step,
                fmt::format("the last {} bytes of this store stay in the unaligned register, and never reach UB",
                            walk.held_bytes),
                "call StoreUnAlignPost after the last StoreUnAlign");
  }
  engine.address_register += std::exchange(engine.squeezed_bytes, 0);
}

}  // namespace ascemu::regs
