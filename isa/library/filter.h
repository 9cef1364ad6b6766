#pragma once

#include "isa/library/operand.h"

namespace ascemu::library {

struct MaskedRows {
  Operand tmp;
  Operand dst;
  Operand mask;
  int64_t rows;
  int64_t columns;
  // Elements of the mask from one row to the next.
  int64_t mask_columns;
};

// One of the two choices is a scalar.
ASCEMU_ENTRY void select_by_bytes(const MaskedRows& given, const Operand& if_zero, const Operand& otherwise);
// `mode` is the API's dropOutMode.
ASCEMU_ENTRY void drop_out(const MaskedRows& given, const Operand& src, float keep, uint32_t mode);

}  // namespace ascemu::library
