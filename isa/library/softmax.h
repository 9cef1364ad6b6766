#pragma once

#include "isa/library/operand.h"

namespace ascemu::library {

struct SoftmaxShape {
  int64_t rows = 0;
  // With their padding, and without.
  int64_t columns = 0;
  int64_t counted = 0;
  // Strips of 16 columns follow one another.
  bool is_nz = false;
  // A tensor of statistics has one element for each row, and not a block of equal ones.
  bool compact_statistics = false;
};

ASCEMU_ENUM(SoftmaxKind, SoftMax, SimpleSoftMax, LogSoftMax, SoftmaxFlash, SoftmaxFlashV2, SoftmaxFlashV3)

// Outputs that are absent are not written. With `in_max`, the flash kinds update the statistics of earlier columns.
struct SoftmaxCall {
  SoftmaxKind kind;
  Operand tmp;
  SoftmaxShape shape;
  Operand dst;
  Operand src;
  Operand sum{};
  Operand max{};
  Operand exp_max{};
  Operand in_sum{};
  Operand in_max{};
  // Before the update.
  Operand own_max{};
  // The rest belong to SoftmaxFlashV3.
  Operand mean{};
  Operand in_mean{};
  uint32_t loop_count = 1;
  float alpha = 0;
};

ASCEMU_ENTRY void softmax(const SoftmaxCall& given);

// With `front`, only the sums of grad * src.
ASCEMU_ENTRY void softmax_grad(const Operand& tmp, const SoftmaxShape& shape, const Operand& dst, const Operand& grad,
                               const Operand& src, bool front);

// Fills the rows whose maximum has the bits `from`. False if there are none.
ASCEMU_ENTRY bool adjust_softmax(const SoftmaxShape& shape, const Operand& result, const Operand& max, uint32_t from,
                                 const Operand& to);

}  // namespace ascemu::library
