#pragma once

#include <functional>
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

// Between launches, what such a checker knows of a range of GM. The first is quick, and false if there is no such byte.
bool may_be_uninitialized(const Observer& checker, int64_t begin, int64_t end);
void for_each_uninitialized(const Observer& checker, int64_t begin, int64_t end,
                            const std::function<void(int64_t, int64_t)>& visit);

}  // namespace ascemu
