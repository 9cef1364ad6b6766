#pragma once

#include "isa/library/matmul/config.h"
#include "isa/library/matmul/job.h"

namespace ascemu::mm {

// A MatmulType, as a value.
struct MatrixKind {
  Space space = Space::GM;
  CubeFormat format = CubeFormat::ND;
  DType type = DType::F16;
  bool may_transpose = false;
  LayoutMode layout = LayoutMode::NONE;
  // Both vector cores name the same matrix.
  bool shared = false;
  Companion companion = Companion::None;
  CubeFormat scale_format = CubeFormat::ND;
};

// The template arguments of a Matmul object.
struct Setup {
  MatrixKind a;
  MatrixKind b;
  MatrixKind c;
  MatrixKind bias;
  MatmulApiStaticTiling constants;
  Policy policy = Policy::Plain;
  Callbacks callbacks;
};

// A matrix that the kernel has named.
struct Input {
  bool given = false;
  Ref at;
  bool transposed = false;
  bool uniform = false;
  uint32_t pattern = 0;
};

// All that the kernel has told an object at run time.
struct Settings {
  TCubeTiling tiling;
  bool has_tiling = false;
  Extents single;
  // Of the whole matrices, of which this core may have a part.
  int32_t whole_m = 0;
  int32_t whole_n = 0;
  int32_t whole_ka = 0;
  int32_t whole_kb = 0;
  int32_t result_columns = 0;
  Input a;
  Input b;
  Input beside_a;
  Input beside_b;
  Input bias;
  Scaling scaling = Scaling::None;
  uint64_t scale = 0;
  Ref scales;
  Hf32Rounding hf32 = Hf32Rounding::Off;
  uint64_t callback_info = 0;
  uint64_t callback_data = 0;
};

// Reports what the card could not do.
Job make_job(const Setup& setup, const Settings& settings);
Target make_target(const Setup& setup, const Settings& settings, const Ref& at, bool sequential, uint8_t atomic);

// One matrix of a batch.
struct BatchPlace {
  int64_t offset = 0;
  int64_t pitch = 0;
};

// The batch, sequence, head, group and head size axes of a tensor.
struct BatchAxes {
  int64_t b = 0;
  int64_t s = 0;
  int64_t n = 0;
  int64_t g = 0;
  int64_t d = 0;

  // In elements. With LayoutMode::NORMAL, matrices of `dense.pitch` lie `dense.offset` apart.
  BatchPlace place(LayoutMode layout, int64_t index, BatchPlace dense) const;
};

}  // namespace ascemu::mm
