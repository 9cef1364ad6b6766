// Instructions that move lanes within registers, and the ones that do the same to the bits of masks.

#include <cstring>

#include "emu/execute/regs/engine.h"
#include "emu/execute/regs/lane_moves.h"

namespace ascemu::regs {
namespace {

constexpr uint32_t kHalfVector = kVectorBytes / 2;

// The sources and results of a shuffle as bytes. For masks, each bit becomes a byte.
class Shuffle {
 public:
  Shuffle(Engine& engine, const ReadyStep& ready) : engine_(engine), ready_(ready) {
    engine.log_results(ready.id(RegRole::Dst), ready.id(RegRole::Dst1));
  }

  const std::byte* source(RegRole role) {
    const Register& from = engine_.registers[ready_.id(role)];
    if (!on_masks()) return from.value;
    constant_ = constant_ && from.constant;
    std::byte* bytes = engine_.scratch[role == RegRole::A ? 0 : 1].bytes;
    bits_to_bytes(bytes, from.mask);
    return bytes;
  }

  // From the spare registers.
  void assign(uint32_t results) {
    for (uint32_t which = 0; which < results; ++which) {
      const RegId id = ready_.id(which == 0 ? RegRole::Dst : RegRole::Dst1);
      on_masks() ? engine_.assign_mask(id, bytes_to_bits(engine_.spare(which)), constant_) : engine_.assign(id, which);
    }
  }

 private:
  bool on_masks() const { return family_of(ready_.code.op) == RegFamily::Mask; }

  Engine& engine_;
  const ReadyStep& ready_;
  bool constant_ = true;
};

void interleave(Engine& engine, ReadyStep& ready) {
  const uint32_t size = bytes_of(ready.code.type);
  const uint32_t count = kHalfVector / size;
  Shuffle shuffle(engine, ready);
  const std::byte* a = shuffle.source(RegRole::A);
  const std::byte* b = shuffle.source(RegRole::B);
  for (const uint32_t which : {0, 1}) {
    const uint32_t from = which * kHalfVector;
    zip_lanes(engine.spare(which), a + from, b + from, size, count);
    engine.link(Target(which), spaced(size, 2 * size), ready.id(RegRole::A), dense(size, from), count);
    engine.link(Target(which), spaced(size, 2 * size, size), ready.id(RegRole::B), dense(size, from), count);
  }
  shuffle.assign(2);
}

void deinterleave(Engine& engine, ReadyStep& ready) {
  const uint32_t size = bytes_of(ready.code.type);
  const uint32_t count = kHalfVector / size;
  Shuffle shuffle(engine, ready);
  for (const RegRole role : {RegRole::A, RegRole::B}) {
    const std::byte* source = shuffle.source(role);
    const uint32_t to = role == RegRole::A ? 0 : kHalfVector;
    for (const uint32_t which : {0, 1}) {
      pick_lanes(engine.spare(which) + to, source, size, 2, which, count);
      engine.link(Target(which), dense(size, to), ready.id(role), spaced(size, 2 * size, which * size), count);
    }
  }
  shuffle.assign(2);
}

void pack(Engine& engine, ReadyStep& ready) {
  const uint32_t size = bytes_of(ready.code.type);
  const uint32_t to = ready.code.part * kHalfVector;
  Shuffle shuffle(engine, ready);
  std::memset(engine.spare(), 0, kVectorBytes);
  pick_lanes(engine.spare() + to, shuffle.source(RegRole::A), size, 2, 0, kHalfVector / size);
  engine.link(Target::First, dense(size, to), ready.id(RegRole::A), spaced(size, 2 * size), kHalfVector / size);
  shuffle.assign(1);
}

// For each lane, what extends it to twice its width.
const std::byte* upper_halves(Engine& engine, DType type, const std::byte* lanes) {
  if (!kSignedTypes.contains(type)) return kZeroLanes.bytes;
  const uint32_t size = bytes_of(type);
  std::byte* signs = engine.scratch[2].bytes;
  for (uint32_t i = 0; i < kVectorBytes; ++i)
    signs[i] = lanes[i | (size - 1)] >= std::byte{0x80} ? std::byte{0xff} : std::byte{};
  return signs;
}

void unpack(Engine& engine, ReadyStep& ready) {
  const uint32_t size = bytes_of(ready.code.from);
  const uint32_t from = ready.code.part * kHalfVector;
  Shuffle shuffle(engine, ready);
  const std::byte* source = shuffle.source(RegRole::A);
  zip_lanes(engine.spare(), source + from, upper_halves(engine, ready.code.from, source) + from, size,
            kHalfVector / size);
  const Elements to = spaced(kSignedTypes.contains(ready.code.from) ? 2 * size : size, 2 * size);
  engine.link(Target::First, to, ready.id(RegRole::A), dense(size, from), kHalfVector / size);
  shuffle.assign(1);
}

void unpack_to_pair(Engine& engine, ReadyStep& ready) {
  const uint32_t size = bytes_of(ready.code.from);
  const RegOperand& dst = ready.operands[RegRole::Dst];
  const std::byte* source = engine.value(ready.id(RegRole::A));
  std::memcpy(engine.spare(0), source, kVectorBytes);
  std::memcpy(engine.spare(1), upper_halves(engine, ready.code.from, source), kVectorBytes);
  engine.log_results(dst.id, dst.upper);
  for (const uint32_t which : {0, 1}) {
    engine.link(Target(which), dense(size), ready.id(RegRole::A), dense(size), kVectorBytes / size);
    engine.assign(which == 0 ? dst.id : dst.upper, which);
  }
}

void broadcast(Engine& engine, ReadyStep& ready) {
  const uint32_t size = bytes_of(ready.code.type);
  const uint32_t lane = ready.code.part == 0 ? 0 : kVectorBytes / size - 1;
  const Bits active = engine.mask_of(ready).groups_by(size);
  fill_lanes(engine.spare(), lane_at(engine.value(ready.id(RegRole::A)), size, lane), size, kVectorBytes);
  engine.assign_lanes(ready, engine.spare(), active);
  engine.log(Effect::Kind::ActiveResults, active, ready.id(RegRole::Dst), kDiscarded, ready.code.has(RegCode::kMerge));
  engine.link(Target::First, dense(kVectorBytes), ready.id(RegRole::A), dense(size, lane * size), 1);
}

void squeeze(Engine& engine, ReadyStep& ready) {
  const Bits active = engine.mask_of(ready).groups_by(bytes_of(ready.code.type));
  engine.log(Effect::Kind::ActiveSources, active, ready.id(RegRole::Dst));
  std::memset(engine.spare(), 0, kVectorBytes);
  uint32_t filled = 0;
  active.for_each_run([&](uint32_t begin, uint32_t end) {
    std::memcpy(engine.spare() + filled, engine.value(ready.id(RegRole::A)) + begin, end - begin);
    engine.link_bytes(Target::First, filled, ready.id(RegRole::A), begin, end - begin);
    filled += end - begin;
  });
  engine.assign(ready.id(RegRole::Dst));
  if (ready.code.mode == 0) return;
  engine.reads_address_register |= !engine.writes_address_register;
  engine.writes_address_register = true;
  engine.address_register += std::exchange(engine.squeezed_bytes, filled);
}

void permute(Engine& engine, ReadyStep& ready) {
  const uint32_t size = bytes_of(ready.code.type);
  const uint32_t count = kVectorBytes / size;
  engine.log_results(ready.id(RegRole::Dst));
  engine.link(Target::First, dense(size), ready.id(RegRole::B), dense(size), count);
  for (uint32_t lane = 0; lane < count; ++lane) {
    const uint32_t from = (lane_at(engine.value(ready.id(RegRole::B)), size, lane) & (count - 1)) * size;
    std::memcpy(engine.spare() + lane * size, engine.value(ready.id(RegRole::A)) + from, size);
    engine.link_bytes(Target::First, lane * size, ready.id(RegRole::A), from, size);
  }
  engine.assign(ready.id(RegRole::Dst));
}

}  // namespace

void prepare_shuffle(ReadyStep& ready) {
  const RegCode& code = ready.code;
  require_well_formed(code.part <= 1 && (code.op == RegOp::UnPack || !ready.is_pair(RegRole::Dst)));
  switch (code.op) {
    case RegOp::Interleave:
    case RegOp::MaskInterleave: ready.run = interleave; break;
    case RegOp::DeInterleave:
    case RegOp::MaskDeInterleave: ready.run = deinterleave; break;
    case RegOp::Pack:
    case RegOp::MaskPack: ready.run = pack; break;
    case RegOp::UnPack:
    case RegOp::MaskUnPack: ready.run = ready.is_pair(RegRole::Dst) ? unpack_to_pair : unpack; break;
    case RegOp::Broadcast: ready.run = broadcast; break;
    case RegOp::Squeeze: ready.run = squeeze; break;
    default: ready.run = permute;
  }
}

}  // namespace ascemu::regs
