#include <cstring>

#include "emu/issue/runner.h"
#include "isa/model/insn/variable.h"

[[gnu::noinline]] void ascemu_variable_access(const char* name, uint64_t offset, uint64_t bytes, bool writes) {
  using namespace ascemu;
  const VariableAccess access{{}, offset, bytes, writes};
  const Insn insn{&KindOf<VariableAccess>::value, &access, std::as_bytes(std::span(name, std::strlen(name)))};
  Runner& runner = Runner::running();
  const void* frame = __builtin_frame_address(0);
  writes ? runner.issue_in_turn(insn, frame) : runner.issue(insn, frame);
  asm volatile("");  // No tail call, which would give up the frame.
}
