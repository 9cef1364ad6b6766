#pragma once

#include <string>
#include <vector>

#include "emu/base/ids.h"
#include "emu/execute/regs/function_run.h"

namespace ascemu {

// For debuggers: the instructions inside a vector function, and its registers after any number of them.
class FunctionView {
 public:
  struct Instruction {
    SiteId site = 0;
    // "Add.float v2, v0, v1, p0", "Load.half v0, [UB+0x400] Unpack".
    std::string text;
    // The names of the registers that it writes, of its other sources, and of the mask that governs it, if any.
    std::vector<std::string> results;
    std::vector<std::string> sources;
    std::string mask;
  };

  struct Register {
    // "v0" for a RegTensor and "p0" for a MaskReg, numbered as the function first names them. Each half of a
    // two-register tensor is a register of its own.
    std::string name;
    bool is_mask = false;
    // As last written. For a mask: a type as wide as the lanes that it was made for.
    DType type = DType::U8;
    // The instruction that wrote it last.
    size_t written_by = 0;
    // Of a RegTensor.
    std::vector<std::byte> bytes;
    // Of a MaskReg: lane i of a type of n bytes is active if bit i * n is set.
    regs::Bits bits;
  };

  // `insn` is a VectorFunction, which is copied. `before` is its core's memory as it begins, which must stay as it is
  // for as long as this view is run.
  FunctionView(const Insn& insn, const LocalMemory& before);

  size_t size() const { return records_.size(); }
  Instruction instruction(size_t index) const;

  // Executes the first `count` instructions, backwards too. Stops short at one that breaks a rule.
  void run_to(size_t count);
  size_t position() const { return run_.instructions(); }
  // Those written so far, RegTensors first.
  std::vector<Register> registers() const;
  // UB with the stores so far.
  void read_ub(int64_t offset, std::span<std::byte> to) const {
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
