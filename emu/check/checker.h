#pragma once

#include <memory>

#include "emu/base/findings.h"
#include "emu/machine/observer.h"

namespace ascemu {

struct CheckOptions {
  // Also note flags and barriers that ordered nothing.
  bool redundant_sync = false;
};

// Finds races, misuse of flags and queues, stale cache lines, leaked state and uninitialised data. Attach it before the
// first allocation.
std::unique_ptr<Observer> make_checker(Findings& findings, CheckOptions options = {});

}  // namespace ascemu
