#pragma once

#include "isa/model/finding_kind.h"
#include "isa/model/insn/issue.h"

namespace ascemu::shim {

// Findings that only the shim can see. `format` is printf's; `fix` may be empty.
ASCEMU_ENTRY void warn(FindingKind kind, const char* fix, const char* format, ...)
    __attribute__((format(printf, 3, 4)));
// An error after which a card goes on, and so does the launch.
ASCEMU_ENTRY void report_error(FindingKind kind, const char* fix, const char* format, ...)
    __attribute__((format(printf, 3, 4)));
[[noreturn]] ASCEMU_ENTRY void fail(FindingKind kind, const char* fix, const char* format, ...)
    __attribute__((format(printf, 3, 4)));

// Refuses, by name, something that the emulator does not model.
[[noreturn]] inline void unsupported(const char* what) {
  fail(FindingKind::Unsupported, "", "ascemu does not model %s", what);
}

}  // namespace ascemu::shim
