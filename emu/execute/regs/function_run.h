#pragma once

#include <functional>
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
  FunctionRun() = default;
  // Runs that share their staged memory: only the latest of them can be committed.
  explicit FunctionRun(regs::StagedMemory& memory) : engine_(memory) {}
  FunctionRun(const FunctionRun&) = delete;

  void start(const VectorFunction& function, const LocalMemory& memory);
  // Executes on from where it stopped, until `end` instructions are done. The program may have grown meanwhile.
  // Returns false if one breaks a rule; the last note then says how.
  bool run_to(const RegProgram& program, size_t end);
  // The whole of an issued function, with the bytes that it writes and those that it reads and needs.
  bool run(const Insn& insn, const LocalMemory& memory, Footprint& touched);
  // After `run` has passed, and before `repeat`.
  void prepare_to_repeat();
  // Computes only the values, of a program that differs at most in where each step begins: its first address or scalar.
  // Returns false if that breaks a rule, or if the data steer it to other bytes.
  bool repeat(const RegProgram& program, const LocalMemory& memory);
  // Whether a repeated run may have other masks than the log shows.
  bool masks_may_differ() const { return masks_may_differ_; }
  // The log of a repeated run is that of the first. If it may be wrong for this one, `log_afresh` gets the right one.
  void outdate_log(std::function<const FunctionRun&()> log_afresh) { log_afresh_ = std::move(log_afresh); }
  const FunctionRun& with_current_log() const { return log_afresh_ ? log_afresh_() : *this; }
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

  void run_values();

  regs::StagedMemory own_memory_;
  regs::Engine engine_{own_memory_};
  regs::Needs needs_;
  std::optional<Rules> rules_;
  std::span<const RegRecord> records_;
  std::vector<regs::Walk> walks_;
  // The steps that must be steered as in the first run.
  struct Watched {
    uint32_t step = 0;
    uint64_t steering = 0;
  };
  std::vector<Watched> watched_;
  bool masks_may_differ_ = false;
  std::function<const FunctionRun&()> log_afresh_;
  mutable bool known_ordered_ = false;
};

}  // namespace ascemu
