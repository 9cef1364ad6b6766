#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "emu/base/ids.h"
#include "emu/execute/regs/bits.h"

namespace ascemu {

// For debuggers: the instructions inside a body, and the state after any number of them.
class BodyView {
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

  // What one thread does in an instruction.
  struct Thread {
    uint32_t number = 0;
    // "thread 37".
    std::string name;
    Ref at;
    // 0 for a fence or a barrier.
    uint32_t bytes = 0;
    DType type = DType::U8;
    // What memory held before, and after a store. Both are empty if the address lies in no memory.
    std::vector<std::byte> found;
    std::vector<std::byte> left;
  };

  struct Writer {
    size_t instruction = 0;
    uint32_t thread = 0;
    std::string name;
  };

  virtual ~BodyView() = default;

  virtual size_t size() const = 0;
  virtual Instruction instruction(size_t index) const = 0;

  // Executes the first `count` instructions, backwards too. Stops short at one that breaks a rule.
  virtual void run_to(size_t count) = 0;
  virtual size_t position() const = 0;
  // UB with the stores so far.
  virtual void read_ub(int64_t offset, std::span<std::byte> to) const = 0;
  // Those written so far, RegTensors first.
  virtual std::vector<Register> registers() const { return {}; }
  // These two are for a body that has threads.
  virtual std::vector<Thread> threads(size_t /*index*/) const { return {}; }
  virtual std::optional<Writer> last_writer(const Ref& /*byte*/) const { return std::nullopt; }
};

}  // namespace ascemu
