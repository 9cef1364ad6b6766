#include "emu/issue/function_recorder.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace ascemu {

void FunctionRecorder::clear() {
  count_ = step_count_ = 0;
  steps_.clear();
  known_.clear();
  variables_.clear();
}

RegId FunctionRecorder::register_of(const void* variable) {
  const size_t index = std::ranges::find(variables_, variable) - variables_.begin();
  if (kFirstRegister + index == kMostRegisters) return kNoRegister;
  if (index == variables_.size()) variables_.push_back(variable);
  return kFirstRegister + index;
}

uint32_t FunctionRecorder::add_step(const Call& call, uint32_t site) {
  RegStep step{std::bit_cast<RegCode>(call.code), static_cast<uint32_t>(call.high), site};
  for (const RegRole role : kAll<RegRole>) {
    const auto* variable = static_cast<const std::byte*>(call.variables[role]);
    if (variable == nullptr) continue;
    const bool pair = (role == RegRole::Dst && step.code.has(RegCode::kDstPair) && step.code.op != RegOp::Compare) ||
                      (role == RegRole::A && step.code.has(RegCode::kAPair)) ||
                      (role == RegRole::B && step.code.has(RegCode::kBPair));
    RegOperand& operand = step.operands[role] = {register_of(variable), pair ? register_of(variable + 1) : kNoRegister};
    if (operand.id == kNoRegister || (pair && operand.upper == kNoRegister)) return kNoStep;
  }
  steps_.push_back(step);
  known_.push_back({call});
  return step_count_++;
}

uint32_t FunctionRecorder::find_step(const Call& call, const void* frame) {
  // A long search costs more than a step that is there twice.
  constexpr int kLongestSearch = 16;
  const uint32_t slot = slot_of(call);
  const uint32_t newest =
      slots_[slot] < known_.size() && slot_of(known_[slots_[slot]].call) == slot ? slots_[slot] : kNoStep;
  uint32_t index = newest;
  for (int tried = 0; index != kNoStep && tried < kLongestSearch; index = known_[index].older, ++tried) {
    if (same(known_[index].call, call)) return index;
  }
  index = add_step(call, sites_.site_of(frame));
  if (index == kNoStep) return kNoStep;
  known_[index].older = newest;
  return slots_[slot] = index;
}

bool FunctionRecorder::add(const Call& call, uint32_t low, const void* frame) {
  const uint32_t index = find_step(call, frame);
  if (index == kNoStep || count_ == kMostRegRecords) return false;
  if (count_ == room_) {
    room_ = std::clamp<size_t>(2 * room_, 256, kMostRegRecords);
    records_.resize(std::max(records_.size(), room_));
  }
  append(index, low);
  return true;
}

bool FunctionRecorder::redirect_last(const void* from, const void* to) {
  if (empty()) return false;
  const RegRecord last = records_[count_ - 1];
  const RegOp op = steps_[last.step].code.op;
  if (known_[last.step].call.variables[RegRole::Dst] != from || op < RegOp::CreateMask || op > RegOp::MoveMask)
    return false;
  uint32_t index = known_[last.step].redirected;
  if (index == kNoStep || known_[index].call.variables[RegRole::Dst] != to) {
    Call call = known_[last.step].call;
    call.variables[RegRole::Dst] = to;
    index = add_step(call, steps_[last.step].site);
    if (index == kNoStep) return false;
    known_[last.step].redirected = index;
  }
  const uint32_t low = known_[last.step].low;
  known_[last.step].low -= last.change;
  --count_;
  append(index, low);
  return true;
}

std::span<const std::byte> FunctionRecorder::payload() {
  static_assert(sizeof(RegStep) % sizeof(RegRecord) == 0 && std::has_unique_object_representations_v<RegStep>);

  const std::span<const std::byte> steps = std::as_bytes(std::span(steps_));
  const size_t size = count_ + steps.size() / sizeof(RegRecord);
  records_.resize(std::max(records_.size(), size));
  std::memcpy(static_cast<void*>(records_.data() + count_), steps.data(), steps.size());
  return std::as_bytes(std::span(records_).first(size));
}

}  // namespace ascemu
