#pragma once

#include "isa/model/insn/issue.h"

// The high-level functions are a library of vector programs. Kernels see only the headers that declare its calls;
// isa/library/api has the templates over them.

namespace ascemu::library {

// A tensor in UB or a scalar, whatever its type.
struct Operand {
  enum class Kind : uint8_t { Absent, Tensor, Scalar };

  Kind kind = Kind::Absent;
  DType type = DType::F32;
  Ref at;
  // The size that a tensor claims.
  int64_t elements = 0;
  // The bytes of a scalar, zero-extended.
  uint64_t bits = 0;

  bool present() const { return kind != Kind::Absent; }
  bool is_tensor() const { return kind == Kind::Tensor; }
};

// The count of a call that takes none.
inline constexpr int64_t kWholeTensor = INT64_MIN;

}  // namespace ascemu::library
