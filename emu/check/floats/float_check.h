#pragma once

#include <memory>

#include "emu/machine/observer.h"

namespace ascemu {

// Finds the instruction that made an infinity or a NaN from finite numbers, once the host reads what became of it.
std::unique_ptr<Observer> make_float_check();

}  // namespace ascemu
