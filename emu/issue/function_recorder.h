#pragma once

#include <array>
#include <span>
#include <utility>
#include <vector>

#include "emu/issue/site_cache.h"
#include "isa/insn/reg/function.h"

namespace ascemu {

// Gathers the register instructions that the body of a vector function records. Its calls return false, having recorded
// nothing, if the function has grown past a limit.
class FunctionRecorder {
 public:
  // All that makes a step.
  struct Call {
    uint64_t code = 0;
    uint64_t high = 0;
    // Two return addresses, which tell sites apart well enough and are much quicker to get than the whole stack.
    uintptr_t from = 0;
    uintptr_t from_caller = 0;
    EnumArray<RegRole, const void*> variables;
  };

  explicit FunctionRecorder(SiteCache& sites) : sites_(sites) {}

  void clear();
  bool empty() const { return count_ == 0; }
  std::span<const RegRecord> records() const { return {records_.data(), count_}; }
  std::span<const RegStep> steps() const { return steps_; }

  // `frame` is that of the function that device code called.
  bool add(const Call& call, uint32_t low, const void* frame);
  // The same for a call that a loop has made before, as a rule. Inlined, it keeps the call in the processor's
  // registers.
  [[gnu::always_inline]] bool add_again(const Call& call, uint32_t low) {
    const uint32_t index = slots_[slot_of(call)];
    if (index >= step_count_ || count_ == room_ || !same(known_[index].call, call)) return false;
    append(index, low);
    return true;
  }
  // If the last instruction made the mask `from` out of nothing, it makes `to` instead.
  bool redirect_last(const void* from, const void* to);
  // kNoRegister past the limit.
  RegId register_of(const void* variable);

  // The records and then the steps. Only `clear` may follow.
  std::span<const std::byte> payload();

 private:
  static constexpr uint32_t kNoStep = UINT32_MAX;

  struct Known {
    Call call;
    uint32_t low = 0;
    // An older step in the same slot, and the step that this one was last redirected to.
    uint32_t older = kNoStep;
    uint32_t redirected = kNoStep;
  };

  static uint32_t slot_of(const Call& call) {
    return (call.from + call.from_caller * 3 + call.high * 0x10001) * 0x9e3779b97f4a7c15 >> 54;
  }
  [[gnu::always_inline]] static bool same(const Call& a, const Call& b) {
    const auto alike = [&](RegRole role) { return a.variables[role] == b.variables[role]; };
    return a.from == b.from && a.from_caller == b.from_caller && a.code == b.code && a.high == b.high &&
           alike(RegRole::Dst) && alike(RegRole::Dst1) && alike(RegRole::A) && alike(RegRole::B) && alike(RegRole::C) &&
           alike(RegRole::Mask);
  }
  void append(uint32_t index, uint32_t low) {
    records_[count_++] = {index, low - std::exchange(known_[index].low, low)};
  }
  uint32_t find_step(const Call& call, const void* frame);
  uint32_t add_step(const Call& call, uint32_t site);

  SiteCache& sites_;
  // The first `count_` are in use, and `room_` may be.
  std::vector<RegRecord> records_;
  size_t count_ = 0;
  size_t room_ = 0;
  size_t step_count_ = 0;
  std::vector<RegStep> steps_;
  std::vector<Known> known_;
  // The newest step in each. What is left from an earlier function matches no step of this one.
  std::array<uint32_t, 1024> slots_{};
  // By register, from kFirstRegister.
  std::vector<const void*> variables_;
};

}  // namespace ascemu
