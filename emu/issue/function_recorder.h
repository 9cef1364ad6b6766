#pragma once

#include <array>
#include <deque>
#include <span>
#include <utility>
#include <vector>

#include "emu/issue/pointer_sources.h"
#include "emu/issue/site_cache.h"
#include "isa/model/insn/reg/function.h"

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
    // Of the pointer of a load or store. It makes another step only if it lies in another buffer.
    uint32_t origin = 0;
  };

  explicit FunctionRecorder(SiteCache& sites) : sites_(sites) {}
  FunctionRecorder(const FunctionRecorder&) = delete;

  void clear();
  bool empty() const { return end_ == records_.data(); }
  std::span<const RegRecord> records() const { return {records_.data(), end_}; }
  std::span<const RegStep> steps() const { return steps_; }
  PointerSources& pointers() { return pointers_; }

  // `frame` is that of the function that device code called.
  bool add(const Call& call, uint32_t low, const void* frame);
  // The same, but only for the call that came after the latest one last time. Inlined, it needs no stack.
  [[gnu::always_inline]] bool add_expected(const Call& call, uint32_t low) {
    if (!expected_->serves(call) || end_ == room_end_) return false;
    append(*expected_, low);
    return true;
  }
  // Until the next `add`.
  void expect_nothing() { expected_ = &nothing_; }
  // If the last instruction made the mask `from` out of nothing, it makes `to` instead.
  bool redirect_last(const void* from, const void* to);
  // kNoRegister past the limit.
  RegId register_of(const void* variable);

  // The records, the steps and their buffers. Only `clear` may follow.
  std::span<const std::byte> payload();

 private:
  static constexpr uint32_t kNoStep = UINT32_MAX;

  struct Known {
    Call call;
    uint32_t index = 0;
    uint32_t low = 0;
    // The step that last came after it.
    Known* next = nullptr;
    // An older step in the same slot, and the step that this one was last redirected to.
    uint32_t older = kNoStep;
    uint32_t redirected = kNoStep;
    // The range that the origin lies in.
    uint32_t origin_begin = 0;
    uint32_t origin_span = UINT32_MAX;

    [[gnu::always_inline]] bool serves(const Call& other) const {
      return same(call, other) && other.origin - origin_begin <= origin_span;
    }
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
  void append(Known& step, uint32_t low) {
    *end_++ = {step.index, low - std::exchange(step.low, low)};
    expected_ = step.next;
  }
  void append_unexpected(uint32_t index, uint32_t low);
  void make_room(size_t count);
  uint32_t find_step(const Call& call, const void* frame);
  uint32_t add_step(const Call& call, uint32_t site);

  SiteCache& sites_;
  // Those before `end_` are in use, and those before `room_end_` may be.
  std::vector<RegRecord> records_;
  RegRecord* end_ = nullptr;
  RegRecord* room_end_ = nullptr;
  // No call is like it.
  Known nothing_;
  Known* expected_ = &nothing_;
  std::vector<RegStep> steps_;
  std::vector<StepBuffer> buffers_;
  PointerSources pointers_;
  std::deque<Known> known_;
  // The newest step in each. What is left from an earlier function matches no step of this one.
  std::array<uint32_t, 1024> slots_{};
  // By register, from kFirstRegister.
  std::vector<const void*> variables_;
};

}  // namespace ascemu
