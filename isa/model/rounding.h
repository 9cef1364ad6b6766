#pragma once

#include "isa/model/enum.h"

namespace ascemu {

// Rint: ties to even. Round: ties away from zero. Odd: an inexact result gets its last bit set.
ASCEMU_ENUM(Rounding, Rint, Floor, Ceil, Round, Trunc, Odd)

}  // namespace ascemu
