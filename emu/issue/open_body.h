#pragma once

#include <optional>
#include <span>

#include "emu/execute/insn.h"
#include "isa/model/insn/scalar.h"

namespace ascemu {

// Builds an instruction with a body. While kernel code is inside that body, what it asks of the scalar unit comes here
// first, and goes its usual way only if this declines. `frame` is that of the function that device code called.
class OpenBody {
 public:
  virtual bool take(const Insn& insn, const void* frame) = 0;
  virtual std::optional<uint64_t> load(const ScalarLoad& load, const void* frame) = 0;
  // The bytes lie in memory.
  virtual bool peek(const Ref& from, std::span<std::byte> to) = 0;

 protected:
  ~OpenBody() = default;
};

}  // namespace ascemu
