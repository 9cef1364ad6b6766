#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "emu/analysis/debug/stepping.h"
#include "emu/execute/body.h"
#include "emu/execute/body_view.h"
#include "emu/execute/local_memory.h"

namespace ascemu::debug {

// A place inside one execution of an instruction with a body: the registers or threads, and UB, after one of its
// instructions.
class FunctionCursor {
 public:
  // `before` is the core's memory as the function begins. The function has at least one instruction.
  FunctionCursor(const Insn& function, const LocalMemory& before);
  FunctionCursor(const FunctionCursor&) = delete;

  size_t size() const { return view_->size(); }
  BodyView::Instruction at(size_t index) const { return view_->instruction(index); }
  // The nearest instruction that is wanted, starting with `from`.
  std::optional<size_t> find(int64_t from, Direction direction, const std::function<bool(SiteId)>& wanted) const;

  // Goes no further than an instruction that breaks a rule.
  void move_to(size_t index);
  // Goes to the first instruction from `site` after which some bytes hold these values.
  void move_to_store(SiteId site, const Ref& at, std::span<const std::byte> values);
  size_t index() const { return index_; }
  const BodyView::Instruction& current() const { return current_; }
  bool faults() const { return view_->position() <= index_; }
  const std::vector<BodyView::Register>& registers() const { return registers_; }
  // Those of the instruction at the cursor, if the body has threads.
  const std::vector<BodyView::Thread>& threads() const { return threads_; }
  const BodyView& view() const { return *view_; }
  const BodyView::Register* register_named(std::string_view name) const;
  // UB after the instruction at the cursor, before it, and before the function.
  const std::vector<std::byte>& ub() const { return ub_; }
  const std::vector<std::byte>& previous_ub() const { return previous_ub_; }
  const std::byte* first_ub() const { return before_.at(raw_ref(Space::UB, 0)); }

 private:
  LocalMemory before_;
  std::unique_ptr<BodyView> view_;
  size_t index_ = 0;
  BodyView::Instruction current_;
  std::vector<BodyView::Register> registers_;
  std::vector<BodyView::Thread> threads_;
  std::vector<std::byte> ub_;
  std::vector<std::byte> previous_ub_;
};

inline uint32_t lanes_of(DType type) { return kVectorBytes * 8 / bits_of(type); }

// Whether a MaskReg has a lane of `type` on.
inline bool lane_is_on(const BodyView::Register& mask, DType type, uint32_t lane) {
  return mask.bits.test(lane * bits_of(type) / 8);
}

}  // namespace ascemu::debug
