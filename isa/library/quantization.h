#pragma once

#include "isa/library/operand.h"
#include "isa/model/lane_op.h"

namespace ascemu::library {

// The first of each pair is the older function.
ASCEMU_ENUM(QuantKind, AscendQuant, Quantize, AscendAntiQuant, AntiQuantize, AscendDequant, Dequantize)

// How many rows and columns of the source share an element of the scale and of the offset. kAll is all of them.
struct QuantGroups {
  static constexpr int64_t kAll = INT32_MAX;
  int64_t rows = kAll;
  int64_t columns = 1;
};

struct QuantCall {
  QuantKind kind;
  Operand tmp;
  Operand dst;
  Operand src;
  // Tensors or scalars. The offset may be absent.
  Operand scale;
  Operand offset;
  int64_t rows;
  int64_t columns;
  QuantGroups groups{};
  CastMode rounding = CastMode::Rint;
  // Elements from one row to the next, if not `columns`.
  int64_t src_stride = 0;
  int64_t dst_stride = 0;
};

ASCEMU_ENTRY void quantize(const QuantCall& given);

}  // namespace ascemu::library
