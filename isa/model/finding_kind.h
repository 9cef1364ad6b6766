#pragma once

#include "isa/model/enum.h"

namespace ascemu {

// Users see these in kebab case: "flag-misuse".
ASCEMU_ENUM(FindingKind, Race, Deadlock, FlagMisuse, QueueMisuse, OutOfBounds, Misaligned, Uninitialized, StaleCache,
            StateLeak, BadOperand, Unsupported, RedundantSync)
ASCEMU_ENUM(Severity, Error, Warning, Note)

}  // namespace ascemu
