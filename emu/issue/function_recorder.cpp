#include "emu/issue/function_recorder.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace ascemu {

void FunctionRecorder::clear() {
  end_ = records_.data();
  expect_nothing();
  steps_.clear();
  buffers_.clear();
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
  Known& known = known_.emplace_back(Known{call, static_cast<uint32_t>(known_.size()), 0, &nothing_});
  const RegOp op = step.code.op;
  const bool has_pointer = (family_of(op) == RegFamily::Load || family_of(op) == RegFamily::Store) &&
                           op != RegOp::LoadScalar && op != RegOp::StoreScalar;
  const StepBuffer buffer = buffers_.emplace_back(has_pointer ? pointers_.buffer_of(call.origin) : StepBuffer{});
  known.origin_begin = buffer.begin;
  known.origin_span = buffer.end - buffer.begin - 1;
  return known.index;
}

uint32_t FunctionRecorder::find_step(const Call& call, const void* frame) {
  // A long search costs more than a step that is there twice.
  constexpr int kLongestSearch = 16;
  const uint32_t slot = slot_of(call);
  const uint32_t newest =
      slots_[slot] < known_.size() && slot_of(known_[slots_[slot]].call) == slot ? slots_[slot] : kNoStep;
  uint32_t index = newest;
  for (int tried = 0; index != kNoStep && tried < kLongestSearch; index = known_[index].older, ++tried) {
    if (known_[index].serves(call)) return index;
  }
  index = add_step(call, sites_.site_of(frame));
  if (index == kNoStep) return kNoStep;
  known_[index].older = newest;
  return slots_[slot] = index;
}

void FunctionRecorder::make_room(size_t count) {
  const size_t used = records().size();
  if (count > records_.size()) records_.resize(2 * count);
  end_ = records_.data() + used;
  room_end_ = records_.data() + std::min<size_t>(records_.size(), kMostRegRecords);
}

void FunctionRecorder::append_unexpected(uint32_t index, uint32_t low) {
  if (!empty()) known_[end_[-1].step].next = &known_[index];
  append(known_[index], low);
}

bool FunctionRecorder::add(const Call& call, uint32_t low, const void* frame) {
  const uint32_t index = find_step(call, frame);
  if (index == kNoStep || records().size() == kMostRegRecords) return false;
  make_room(records().size() + 1);
  append_unexpected(index, low);
  return true;
}

bool FunctionRecorder::redirect_last(const void* from, const void* to) {
  if (empty()) return false;
  const RegRecord last = end_[-1];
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
  --end_;
  // What comes after the record before it is still the call that made `from`.
  append(known_[index], low);
  return true;
}

std::span<const std::byte> FunctionRecorder::payload() {
  static_assert(sizeof(RegStep) % sizeof(RegRecord) == 0 && std::has_unique_object_representations_v<RegStep>);

  const std::span<const std::byte> steps = std::as_bytes(std::span(steps_));
  const std::span<const std::byte> buffers = std::as_bytes(std::span(buffers_));
  static_assert(sizeof(StepBuffer) == sizeof(RegRecord));
  const size_t size = records().size() + (steps.size() + buffers.size()) / sizeof(RegRecord);
  make_room(size);
  std::memcpy(static_cast<void*>(end_), steps.data(), steps.size());
  std::memcpy(static_cast<void*>(end_ + steps.size() / sizeof(RegRecord)), buffers.data(), buffers.size());
  return std::as_bytes(std::span(records_).first(size));
}

}  // namespace ascemu
