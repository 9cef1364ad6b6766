#pragma once

#include <cstddef>
#include <cstdint>

#include "isa/model/insn/reorder/reduce.h"

// The inner loops of the instructions that move data between lanes. They work in whole vectors: every array has
// kVectorSlack bytes after its end.

namespace ascemu {

inline constexpr size_t kVectorSlack = 256;

// Folds each `group` adjacent values into one of `results`, which has room for count / 2. Sums are rounded to `type`
// at every level of the tree; of equal extremes the first wins, and NaN wins over all.
void fold_groups(ReduceOp op, DType type, bool saturate, const float* values, size_t count, size_t group,
                 float* results);
// The first position from which `wanted` was folded.
uint32_t find_lane(const float* values, size_t count, float wanted);
// Packs those of 64 elements of 2 or 4 bytes whose bit is set.
void pack_chosen(uint32_t element_bytes, const std::byte* elements, uint64_t bits, std::byte* packed);
// The place of each of 32 keys in a stable descending order.
void rank_keys(const int32_t* keys, int32_t* places);

}  // namespace ascemu
