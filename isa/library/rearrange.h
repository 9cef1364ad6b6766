#pragma once

#include "isa/library/operand.h"

namespace ascemu::library {

struct Move {
  Operand tmp;
  Operand dst;
  Operand src;
};

inline constexpr uint32_t kMaxBroadcastRank = 9;

ASCEMU_ENTRY void broadcast(const Move& move, uint32_t rank, const uint32_t* dst_shape, const uint32_t* src_shape);

// Rows of `width` elements, of which the first `valid` count, become rows of whole blocks.
ASCEMU_ENTRY void pad(const Move& move, int64_t rows, int64_t width, int64_t valid, int64_t left, int64_t right,
                      const Operand& value);
ASCEMU_ENTRY void unpad(const Move& move, int64_t rows, int64_t width, int64_t right);

// `scene` is the number of a TransposeType, and `dims` the shape that its tiling function takes, with a leading
// axis before those of a single matrix.
ASCEMU_ENTRY void transpose(const Move& move, uint32_t scene, const uint32_t (&dims)[4]);

// `plain` is the NCDHW shape. The other side is FRACTAL_Z_3D or NDC1HWC0.
ASCEMU_ENTRY void trans_data(const Move& move, const int64_t (&plain)[5], bool fractal, bool to_plain);

}  // namespace ascemu::library
