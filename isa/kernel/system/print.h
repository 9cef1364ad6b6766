#pragma once

#include "isa/kernel/memory/shape_info.h"
#include "isa/model/insn/issue.h"

// Formatting for printf, assert and DumpTensor, which lives in the emulator library.

namespace ascemu::shim {

// Kernels pass any number to any conversion, such as an int64_t to %d, so each argument carries its own type.
struct PrintArgument {
  enum class Kind : uint8_t { Signed, Unsigned, Real, Pointer };

  Kind kind = Kind::Signed;
  uint8_t bytes = sizeof(int);
  uint64_t integer = 0;
  double real = 0;
};

struct PrintRequest {
  const char* format = "";
  const PrintArgument* arguments = nullptr;
  size_t count = 0;
};

// Returns the number of characters.
ASCEMU_ENTRY int print_formatted(CoreKind core, const PrintRequest& request);
[[noreturn]] ASCEMU_ENTRY void fail_assertion(CoreKind core, const char* condition, const char* file, int line,
                                              const PrintRequest& message);
// `shape` may be null.
ASCEMU_ENTRY void print_tensor(CoreKind core, const Ref& at, DType type, uint32_t label, uint32_t elements,
                               const AscendC::ShapeInfo* shape);

ASCEMU_ENTRY void print_register(const void* variable, DType type, uint32_t label, uint32_t elements);

}  // namespace ascemu::shim
