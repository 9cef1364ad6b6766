#pragma once

#include "isa/library/operand.h"

namespace ascemu::library {

// The names are the API's.
// clang-format off
ASCEMU_ENUM(Function,
            Acos, Acosh, Asin, Asinh, Atan, Atanh, Cos, Cosh, Sin, Sinh, SinCos, Tan, Tanh,
            Erf, Erfc, Lgamma, Digamma, Exp, Log, Log2, Log10, Power, Hypot, Fmod, Axpy, Fma,
            Ceil, Floor, Frac, Rint, Round, Trunc, Sign, Clamp, ClampMax, ClampMin,
            IsFinite, IsInf, IsNan, Where,
            LogicalAnd, LogicalAnds, LogicalNot, LogicalOr, LogicalOrs, LogicalXor,
            BitwiseAnd, BitwiseNot, BitwiseOr, BitwiseXor, Xor,
            Sigmoid, Silu, Swish, Gelu, FasterGelu, FasterGeluV2, GeGLU, ReGlu, SwiGLU)
// clang-format on

struct ElementwiseCall {
  Function function;
  Operand tmp;
  int64_t count;
  Operand dst;
  // Tensors or scalars. The third of SinCos is where the cosines go.
  Operand sources[3];
  // Exp: the number of Taylor terms. Sin and Cos: 1 for the whole range. LogicalAnds and LogicalOrs: of two tensors,
  // the one whose first element is the scalar.
  uint32_t option = 0;
  bool reuses_source = false;
};

ASCEMU_ENTRY void elementwise(const ElementwiseCall& given);

// How many times the size of its source the function asks for as a temporary buffer.
uint32_t tmp_factor(Function function, uint32_t type_bytes, bool on_registers);
inline constexpr uint32_t kLeastClampTmpBytes = 64;

ASCEMU_ENTRY void arange(const Operand& dst, const Operand& first, const Operand& step, int64_t count);

struct PhiloxCall {
  Operand dst;
  uint32_t rounds;
  const uint32_t* key;
  const uint32_t* counter;
  uint32_t rows;
  uint32_t columns;
  // Random numbers from the start of one row to the next.
  uint32_t stride;
};

ASCEMU_ENTRY void philox_random(const PhiloxCall& given);

}  // namespace ascemu::library
