#pragma once

#include "isa/library/operand.h"

namespace ascemu::library {

struct RowShape {
  int64_t rows = 0;
  // With their padding, and without.
  int64_t columns = 0;
  int64_t counted = 0;
};

ASCEMU_ENUM(NormKind, LayerNorm, DeepNorm, RmsNorm, Normalize, GroupNorm, BatchNorm)

// Operands that are absent are left out. The mean and the variance are outputs, except of Normalize.
// A row of GroupNorm is a channel, and BatchNorm takes its statistics down the columns.
struct NormCall {
  NormKind kind;
  Operand tmp;
  RowShape shape;
  float epsilon;
  Operand dst;
  Operand src;
  Operand gamma;
  Operand beta{};
  Operand mean{};
  Operand variance{};
  Operand rstd{};
  // DeepNorm normalises alpha * src + sublayer.
  Operand sublayer{};
  float alpha = 1;
  int64_t channels = 1;
  int64_t channels_in_group = 1;
};

ASCEMU_ENTRY void normalize(const NormCall& given, bool reuses_source = false);

struct NormGradCall {
  Operand tmp;
  RowShape shape;
  float epsilon;
  Operand dx;
  Operand normalized;
  Operand dy;
  Operand x;
  Operand variance;
  Operand mean;
  Operand gamma;
  bool reuses_sources;
};

ASCEMU_ENTRY void layer_norm_grad(const NormGradCall& given);
ASCEMU_ENTRY void layer_norm_grad_beta(const Operand& tmp, const RowShape& shape, const Operand& dgamma,
                                       const Operand& dbeta, const Operand& normalized, const Operand& dy,
                                       bool reuses_sources);

// The running means, and the sums of squared distances from them.
struct WelfordState {
  Operand mean;
  Operand squares;
};

// Updates the first `shape.counted` elements. With `copies_rest`, the others are passed on as they are.
ASCEMU_ENTRY void welford_update(const Operand& tmp, const RowShape& shape, const WelfordState& out,
                                 const WelfordState& in, const Operand& x, float weight, bool copies_rest);

struct WelfordFinalCall {
  Operand tmp;
  WelfordState out;
  WelfordState in;
  int64_t length;
  // How many samples each element stands for. Without `counts`, the first `head_length` have `head_count`.
  Operand counts;
  int64_t head_length;
  uint32_t head_count;
  uint32_t tail_count;
  float mean_factor;
  float variance_factor;
};

ASCEMU_ENTRY void welford_finalize(const WelfordFinalCall& given);

}  // namespace ascemu::library
