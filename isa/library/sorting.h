#pragma once

#include "isa/library/operand.h"

namespace ascemu::library {

// Indices that are absent from the source count from 0, and those absent from the result are dropped.
struct SortTensors {
  Operand tmp;
  Operand values;
  Operand indices;
  Operand src;
  Operand src_indices;
};

ASCEMU_ENTRY void sort(const SortTensors& given, int64_t count, bool descending);

struct TopKCall {
  SortTensors tensors;
  // One bool for each row, or absent. A finished row gets `counted` for its indices.
  Operand finished;
  int64_t rows;
  int64_t columns;
  int64_t counted;
  int64_t k;
  bool largest;
  // The rows of the results have no padding, and each row of the source has its own indices.
  bool small;
  bool reuses_source;
};

ASCEMU_ENTRY void top_k(const TopKCall& given);

}  // namespace ascemu::library
