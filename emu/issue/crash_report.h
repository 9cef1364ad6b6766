#pragma once

#include "emu/issue/fiber.h"
#include "emu/issue/site_cache.h"
#include "emu/machine/core.h"

namespace ascemu {

// A signal that kernel code has raised.
struct Crash {
  int signal = 0;
  const void* address = nullptr;
  uintptr_t pc = 0;
  const void* frame = nullptr;
};

// Stops the core with a finding at the line of the crash, which a trace keeps.
void report_crash(const Crash& crash, const Fiber& fiber, SiteCache& sites, Core& core);

}  // namespace ascemu
