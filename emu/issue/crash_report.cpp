#include "emu/issue/crash_report.h"

#include <fmt/core.h>

#include <csignal>
#include <cstring>

#include "isa/model/insn/marker.h"

namespace ascemu {

void report_crash(const Crash& crash, const Fiber& fiber, SiteCache& sites, Core& core) {
  Diagnostic diagnostic{{}, FindingKind::BadOperand};
  std::string text;
  if (fiber.guards(crash.address)) {
    diagnostic.kind = FindingKind::OutOfBounds;
    text = fmt::format("the kernel overflowed its stack of {} MiB{}remove the recursion, or move large arrays into UB",
                       Fiber::kStackBytes >> 20, '\0');
  } else if (crash.signal == SIGSEGV || crash.signal == SIGBUS) {
    diagnostic.kind = FindingKind::OutOfBounds;
    text = fmt::format("the kernel crashed on an address that is in no memory{}check the pointer and its offset", '\0');
  } else if (crash.signal == SIGFPE) {
    text = fmt::format("the kernel crashed in an integer division{}check for a divisor of zero", '\0');
  } else {
    text = fmt::format("the kernel crashed: {}{}look for a trap, a failed assertion or a missing return",
                       strsignal(crash.signal), '\0');
  }
  const auto* outermost = static_cast<const std::byte*>(sites.outermost());
  const bool on_stack = crash.frame < outermost && crash.frame > outermost - Fiber::kStackBytes / 2;
  // Sites are return addresses, which are looked up one byte earlier.
  Decoded decoded{{&KindOf<Diagnostic>::value, &diagnostic, std::as_bytes(std::span(text))},
                  sites.intern(on_stack ? crash.frame : outermost, crash.pc + 1)};
  core.decode(decoded);
  core.execute(decoded);
}

}  // namespace ascemu
