#pragma once

#include "isa/library/operand.h"

namespace ascemu::library {

ASCEMU_ENUM(Reduction, ReduceSum, ReduceMean, ReduceProd, ReduceMax, ReduceMin, ReduceAny, ReduceAll, Sum, Mean)

struct ReductionCall {
  Reduction kind;
  Operand tmp;
  Operand dst;
  Operand src;
  int64_t rows;
  int64_t columns;
  // Elements from one row to the next.
  int64_t stride;
  bool down_columns = false;
  // The function may work in `src`, and then leaves the temporary buffer alone.
  bool reuses_source = false;
  // Mean: sum halves as floats.
  bool widens = false;
};

ASCEMU_ENTRY void reduce(const ReductionCall& given);
ASCEMU_ENTRY void reduce_xor_sum(const Operand& tmp, const Operand& dst, const Operand& a, const Operand& b,
                                 int64_t count, bool reuses_sources);
// `last_row` may be absent.
ASCEMU_ENTRY void cumulative_sum(const Operand& tmp, const Operand& dst, const Operand& last_row, const Operand& src,
                                 int64_t rows, int64_t columns, bool along_rows);

}  // namespace ascemu::library
