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
  void work_out(const Engine& engine);

  // In program order.
  std::span<const Touch> touches() const { return touches_; }
  // A result depends on a register that nothing had written.
  bool unwritten_register() const { return unwritten_register_; }

  // The first touch outside UB.
  std::optional<Note> overrun(const Engine& engine) const;
  // The touches of each step, as few accesses.
  void add_accesses(const Engine& engine, std::span<const StepBuffer> buffers, Footprint& footprint);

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
  void follow_lanes(const Effect& effect, const ReadyStep& step, const Bits& active);
  void follow_links(const Engine& engine, uint32_t index, std::span<const Link> links);
  void sort_runs(std::vector<Run>& runs, int64_t memory_bytes);

  // By register: the bytes that something later needs.
  std::vector<Bits> needed_;
  std::vector<Touch> touches_;
  bool unwritten_register_ = false;
  std::vector<RunsOfStep> by_step_;
  ByteSet sorter_;
};

}  // namespace ascemu::regs
