#pragma once

#include "isa/base/dtype.h"
#include "isa/base/ref.h"

namespace ascemu::shim {

// An operand and the type of its elements.
struct TypedRef {
  Ref at;
  DType type;
};

}  // namespace ascemu::shim
