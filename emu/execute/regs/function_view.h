#pragma once

#include <string>
#include <vector>

#include "emu/execute/body_view.h"
#include "emu/execute/regs/function_run.h"

namespace ascemu {

// The instructions inside a vector function, and its registers after any number of them.
class FunctionView final : public BodyView {
 public:
  // `insn` is a VectorFunction, which is copied.
  FunctionView(const Insn& insn, const LocalMemory& before);

  size_t size() const override { return records_.size(); }
  Instruction instruction(size_t index) const override;
  void run_to(size_t count) override;
  size_t position() const override { return run_.instructions(); }
  std::vector<Register> registers() const override;
  void read_ub(int64_t offset, std::span<std::byte> to) const override {
    run_.engine().memory.read(offset, to.data(), to.size());
  }

 private:
  void name_registers();

  VectorFunction function_;
  const LocalMemory& before_;
  std::vector<RegRecord> records_;
  std::vector<RegStep> steps_;
  // By instruction: the low half of its scalar.
  std::vector<uint32_t> lows_;
  // By register.
  std::vector<std::string> names_;
  FunctionRun run_;
  bool stopped_ = false;
};

}  // namespace ascemu
