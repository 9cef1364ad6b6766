#pragma once

#include <span>

#include "emu/execute/body.h"
#include "emu/execute/regs/engine.h"
#include "emu/execute/regs/needs.h"
#include "emu/execute/regs/walks.h"

namespace ascemu {

// The register instructions of a function, wherever they are kept.
struct RegProgram {
  std::span<const RegRecord> records;
  std::span<const RegStep> steps;
  std::span<const StepBuffer> buffers;

  // Of an issued function. Empty if the payload does not fit it.
  static std::optional<RegProgram> of(const Insn& insn);
};

// One execution of a vector function. It leaves the core as it is until `commit`, so it also serves to look inside.
class FunctionRun final : public Body {
 public:
  void start(const VectorFunction& function, const LocalMemory& memory);
  // Executes on from where it stopped, until `end` instructions are done. The program may have grown meanwhile.
  // Returns false if one breaks a rule; the last note then says how.
  bool run_to(const RegProgram& program, size_t end);
  // The whole of an issued function, with the bytes that it writes and those that it reads and needs.
  bool run(const Insn& insn, const LocalMemory& memory, Footprint& touched);
  // The same function again after `run` has passed, if its log cannot depend on the data. Computes only the values.
  void repeat(const RegProgram& program, const LocalMemory& memory);
  void commit(const Footprint& touched, LocalMemory& memory) const override;

  std::span<const regs::Note> notes() const { return engine_.notes; }
  // 0 for a note on the function as a whole.
  uint32_t site_of(const regs::Note& note) const { return note.step < steps().size() ? steps()[note.step].site : 0; }

  // For the checker, which need not search a repeated run again if it found nothing in the log.
  bool known_ordered() const { return known_ordered_; }
  void note_ordered() const { known_ordered_ = true; }

  const regs::Engine& engine() const { return engine_; }
  const regs::Needs& needs() const { return needs_; }
  std::span<const regs::ReadyStep> steps() const { return engine_.steps; }
  uint32_t instructions() const { return engine_.instruction; }
  uint32_t step_of(uint32_t instruction) const { return records_[instruction].step; }

 private:
  Run as_run() const override { return this; }
  void add_step(const RegStep& step);

  regs::Engine engine_;
  regs::Needs needs_;
  std::optional<Rules> rules_;
  std::span<const RegRecord> records_;
  // Found when the run is first repeated.
  std::optional<std::vector<regs::Walk>> walks_;
  mutable bool known_ordered_ = false;
};

}  // namespace ascemu
