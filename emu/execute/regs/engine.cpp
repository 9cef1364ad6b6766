#include "emu/execute/regs/engine.h"
#include "emu/base/hash.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <cstring>

#include "emu/execute/local_memory.h"
#include "emu/execute/regs/lane_moves.h"

namespace ascemu::regs {
namespace {

constexpr LaneBuffer kPoisonLanes = [] {
  LaneBuffer poison{};
  std::fill(std::begin(poison.bytes), std::end(poison.bytes), kPoisonByte);
  return poison;
}();

}  // namespace

const LaneBuffer kZeroLanes{};

std::byte* Engine::take_storage() {
  if (storage_used_ == storage_.size()) storage_.emplace_back();
  return storage_[storage_used_++].bytes;
}

void Engine::reset_registers(size_t count) {
  registers.clear();
  storage_used_ = 0;
  for (std::byte*& spare : spares_) spare = take_storage();
  make_register(count - 1);
  assign_mask(kAllLanes, Bits::every(), true);
}

void Engine::make_register(RegId id) {
  constexpr Bits kPoisonMask = Bits::repeating(static_cast<uint64_t>(kPoisonByte) * Bits::head_word(8));
  while (registers.size() <= id) registers.push_back({kPoisonLanes.bytes, take_storage(), kPoisonMask});
}

void Engine::note_steering(ReadyStep& ready) const {
  if (const Register& governing = registers[ready.id(RegRole::Mask)]; !governing.constant) {
    ready.steered = true;
    for (const uint64_t word : governing.mask.words) ready.steering = mix(ready.steering, word);
  }
  if (!ready.has_indices()) return;
  for (const RegId id : {ready.operands[RegRole::B].id, ready.operands[RegRole::B].upper}) {
    if (id != kNoRegister) ready.steering = mix(ready.steering, XXH3_64bits(value(id), kVectorBytes));
  }
}

void Engine::warn(FindingKind kind, uint32_t at_step, std::string message, std::string fix) {
  if (!logs || std::ranges::find(notes, at_step, &Note::step) != notes.end()) return;
  notes.push_back({{kind, Severity::Warning, std::move(message), std::move(fix)}, at_step});
}

const std::byte* Engine::lanes(const ReadyStep& ready, RegRole role, DType type, LaneBuffer& buffer) const {
  const RegOperand& operand = ready.operands[role];
  if (!ready.is_pair(role)) return value(operand.id);
  const uint32_t stride = ready.stride(type, role);
  zip_lanes(buffer.bytes, value(operand.id), value(operand.upper), stride, kVectorBytes / stride);
  return buffer.bytes;
}

void Engine::assign_lanes(const ReadyStep& ready, const std::byte* result, const Bits& active) {
  const auto merge = [&](RegId id, const std::byte* lanes) {
    blend_bytes(spare(), lanes, ready.code.has(RegCode::kMerge) ? value(id) : kZeroLanes.bytes, active);
    assign(id);
  };
  const RegOperand& dst = ready.operands[RegRole::Dst];
  if (!ready.is_pair(RegRole::Dst)) return merge(dst.id, result);
  const uint32_t stride = ready.stride(ready.code.type, RegRole::Dst);
  for (const uint32_t half : {0, 1}) {
    pick_lanes(spare(), result, stride, 2, half, kVectorBytes / stride);
    merge(half == 0 ? dst.id : dst.upper, spare());
  }
}

void require_well_formed(bool condition) {
  if (!condition)
    Rules::fail(FindingKind::BadOperand, "this register instruction has operands that do not go together");
}

void reject_address(const Engine& engine, int64_t address, uint32_t alignment) {
  if (address < 0 || address >= engine.memory.size()) {
    Rules::fail(FindingKind::OutOfBounds, "the address is not in UB",
                "pass a __ubuf__ pointer, such as a LocalTensor's GetPhyAddr(), and check its offset");
  }
  Rules::fail(FindingKind::Misaligned,
              fmt::format("the address is UB offset {}, which is not a multiple of {} bytes", address, alignment),
              fmt::format("start at a multiple of {} bytes{}", alignment,
                          alignment == kBlockBytes ? ", or use LoadUnAlign or StoreUnAlign" : ""));
}

}  // namespace ascemu::regs
