#pragma once

#include "isa/model/dtype.h"
#include "isa/model/ref.h"

namespace ascemu::shim {

// An operand and the type of its elements.
struct TypedRef {
  Ref at;
  DType type;
};

}  // namespace ascemu::shim
