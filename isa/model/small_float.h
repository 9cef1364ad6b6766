#pragma once

#include "isa/model/dtype.h"

namespace ascemu {

// The values of all 256 bytes, read as one of kSmallFloats. A 4-bit type takes the low half of the byte.
const float* small_float_values(DType type);

}  // namespace ascemu
