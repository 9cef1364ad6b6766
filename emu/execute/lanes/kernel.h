#pragma once

#include <cstddef>

#include "isa/model/dtype.h"
#include "isa/model/lane_op.h"

// A kernel computes lanes that lie in plain arrays. It knows nothing of masks, strides or tails.

namespace ascemu {

namespace regs {
struct TensorCall;
}

// Kernels work on a multiple of this many lanes, which is at least one vector on every target.
inline constexpr uint32_t kKernelLanes = 16;

struct KernelArgs {
  std::byte* dst = nullptr;
  const std::byte* src0 = nullptr;
  const std::byte* src1 = nullptr;
  const std::byte* src2 = nullptr;
  size_t count = 0;
  // Applied to an index into src1. It is 0 for a scalar, and src1 then holds kKernelLanes copies of it.
  size_t src1_index_mask = ~size_t{0};
  // The position of the first lane in the whole instruction.
  int64_t position = 0;
  uint64_t scalar = 0;
  DType dst_type = DType::F16;
  DType src_type = DType::F16;
  Rounding rounding = Rounding::Rint;
  bool saturate = false;
  const regs::TensorCall* call = nullptr;
};

using LaneKernel = void (*)(const KernelArgs&);

// SIMD kernels for the best instruction set. These two are null for the rare cases that scalar_kernel covers.
LaneKernel arithmetic_kernel(LaneOp op, const KernelArgs& args);
LaneKernel cast_kernel(LaneOp op, const KernelArgs& args);
LaneKernel scalar_kernel(LaneOp op);

// dst is an array of bits.
LaneKernel compare_kernel(Relation relation, DType type);
// src2 is an array of bits.
LaneKernel select_kernel(DType type);

}  // namespace ascemu
