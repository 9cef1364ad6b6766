#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "emu/analysis/debug/stepping.h"
#include "emu/execute/local_memory.h"
#include "emu/execute/regs/function_view.h"

namespace ascemu::debug {

// A place inside one execution of a vector function: the registers and UB after one of its instructions.
class FunctionCursor {
 public:
  // `before` is the core's memory as the function begins. The function has at least one instruction.
  FunctionCursor(const Insn& function, const LocalMemory& before);
  FunctionCursor(const FunctionCursor&) = delete;

  size_t size() const { return view_.size(); }
  FunctionView::Instruction at(size_t index) const { return view_.instruction(index); }
  // The nearest instruction that is wanted, starting with `from`.
  std::optional<size_t> find(int64_t from, Direction direction, const std::function<bool(SiteId)>& wanted) const;

  // Goes no further than an instruction that breaks a rule.
  void move_to(size_t index);
  // Goes to the first instruction from `site` after which some bytes of UB hold these values.
  void move_to_store(SiteId site, int64_t offset, std::span<const std::byte> values);
  size_t index() const { return index_; }
  const FunctionView::Instruction& current() const { return current_; }
  bool faults() const { return view_.position() <= index_; }
  const std::vector<FunctionView::Register>& registers() const { return registers_; }
  const FunctionView::Register* register_named(std::string_view name) const;
  // UB after the instruction at the cursor, before it, and before the function.
  const std::vector<std::byte>& ub() const { return ub_; }
  const std::vector<std::byte>& previous_ub() const { return previous_ub_; }
  const std::byte* first_ub() const { return before_.at(raw_ref(Space::UB, 0)); }

 private:
  LocalMemory before_;
  FunctionView view_;
  size_t index_ = 0;
  FunctionView::Instruction current_;
  std::vector<FunctionView::Register> registers_;
  std::vector<std::byte> ub_;
  std::vector<std::byte> previous_ub_;
};

inline uint32_t lanes_of(DType type) { return kVectorBytes * 8 / bits_of(type); }

// Whether a MaskReg has a lane of `type` on.
inline bool lane_is_on(const FunctionView::Register& mask, DType type, uint32_t lane) {
  return mask.bits.test(lane * bits_of(type) / 8);
}

}  // namespace ascemu::debug
