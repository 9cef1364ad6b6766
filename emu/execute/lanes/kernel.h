#pragma once

#include <cstddef>
#include <optional>

#include "isa/model/dtype.h"
#include "isa/model/lane_op.h"

// The lane engine, which serves the instructions on memory and those on registers alike. A kernel computes lanes that
// lie in plain arrays. It knows nothing of masks, strides or tails.

namespace ascemu {

// Kernels work on a multiple of this many lanes, which is at least one vector on every target.
inline constexpr uint32_t kKernelLanes = 16;

struct KernelArgs;
using LaneKernel = void (*)(const KernelArgs&);

struct KernelArgs {
  std::byte* dst = nullptr;
  const std::byte* src0 = nullptr;
  const std::byte* src1 = nullptr;
  const std::byte* src2 = nullptr;
  size_t count = 0;
  // Applied to an index into src1. It is 0 for a scalar, and src1 then holds kKernelLanes copies of it.
  size_t src1_index_mask = ~size_t{0};
  // The position of the first lane in the whole instruction, and what each further lane adds to it.
  int64_t position = 0;
  int64_t position_step = 1;
  uint64_t scalar = 0;

  // The rest are set when the kernel is chosen.
  LaneKernel for_each_piece = nullptr;
  LaneOp op = LaneOp::Add;
  std::optional<Relation> relation;
  DType dst_type = DType::F16;
  DType src_type = DType::F16;
  Rounding rounding = Rounding::Rint;
  bool saturate = false;
  bool scalar_first = false;
};

// What an instruction asks of each lane. The chip accepts its types.
struct LaneForm {
  LaneOp op = LaneOp::Add;
  DType dst_type = DType::F16;
  DType src_type = DType::F16;
  CastMode cast_mode = CastMode::None;
  bool saturate = false;
  bool scalar_first = false;
  // For a chip without vector registers: a cast to an integer keeps the low bits.
  bool wraps_casts = false;

  // Given on a chip with vector registers. Its arithmetic differs: it fuses a product with its sum, divides exactly,
  // takes subnormals for zero unless told to keep them, and saturates as CTRL says.
  std::optional<uint64_t> ctrl;
  bool keeps_subnormals = false;
  // Counts only if CTRL leaves it to each cast.
  bool cast_saturates = false;
};

LaneKernel lane_kernel(const LaneForm& form, KernelArgs& args);
// dst is an array of bits. On a chip with vector registers, NE holds for NaN.
LaneKernel compare_kernel(Relation relation, DType type, bool on_registers, KernelArgs& args);
// src2 is an array of bits.
LaneKernel select_kernel(DType type);

// Whether a cast saturates on a chip with vector registers.
bool cast_saturates(uint64_t ctrl, DType to, bool asked);

}  // namespace ascemu
