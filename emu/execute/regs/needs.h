#pragma once

#include <span>

#include "emu/base/byte_set.h"
#include "emu/execute/regs/engine.h"
#include "isa/model/insn/footprint.h"

namespace ascemu::regs {

// Works backwards from the stores of a function to the bytes that reach them. A load takes a whole vector even at the
// end of a row, and only the bytes that matter count as read.
class Needs {
 public:
  // What to take the masks of steered lane-wise steps for: what they were, or whatever needs the least or the most.
  enum class Masks : uint8_t { AsRun, Least, Most };

  void work_out(const Engine& engine, Masks masks = Masks::AsRun);

  // In program order.
  std::span<const Touch> touches() const { return touches_; }
  // A result depends on a register that nothing had written.
  bool unwritten_register() const { return unwritten_register_; }

  // The first touch outside UB.
  std::optional<Note> overrun(const Engine& engine) const;
  // The touches of each step, as few accesses.
  void add_accesses(const Engine& engine, std::span<const StepBuffer> buffers, Footprint& footprint);
  // The step of each of those.
  std::span<const uint32_t> steps_of_accesses() const { return steps_of_accesses_; }

 private:
  struct Run {
    int32_t begin;
    int32_t end;
  };
  struct RunsOfStep {
    std::vector<Run> runs;
    bool ascending = true;
  };

  void add_touch(uint32_t index, const Effect& effect, int64_t begin, int64_t end);
  bool follow_whole_vector(const Engine& engine, uint32_t index, const Link& link);
  void follow_lanes(const Effect& effect, const ReadyStep& step, const Bits& active, Masks masks);
  void follow_links(const Engine& engine, uint32_t index, std::span<const Link> links);
  void sort_runs(std::vector<Run>& runs, int64_t memory_bytes);

  // By register: the bytes that something later needs.
  std::vector<Bits> needed_;
  std::vector<Touch> touches_;
  bool unwritten_register_ = false;
  std::vector<RunsOfStep> by_step_;
  std::vector<uint32_t> steps_of_accesses_;
  ByteSet sorter_;
};

}  // namespace ascemu::regs
