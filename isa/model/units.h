#pragma once

#include "isa/model/enum.h"

namespace ascemu {

ASCEMU_ENUM(CoreKind, AIC, AIV)
ASCEMU_ENUM(Pipe, S, V, M, MTE1, MTE2, MTE3, FIX)
// BT is the bias table and FB the fixpipe buffer. SPR holds the registers that vector instructions leave results in,
// such as the compare mask; treating them as memory gives them footprints and history like any other bytes.
// IDX holds the index of sparse weights, and L0A_MX and L0B_MX the scales of MX matrices. The last three are memories
// of other cores in the group, as the core that writes into them names them.
// WORK is on no card: the high-level functions keep their intermediate results there, and vector instructions take it
// for UB.
ASCEMU_ENUM(Space, GM, UB, L1, L0A, L0B, L0C, BT, FB, SPR, IDX, L0A_MX, L0B_MX, WORK, AIV0_UB, AIV1_UB, AIC_L1)

constexpr bool is_peer(Space space) { return space >= Space::AIV0_UB; }

// What the core that owns the memory calls it.
constexpr Space home_of(Space space) {
  return !is_peer(space) ? space : space == Space::AIC_L1 ? Space::L1 : Space::UB;
}

constexpr Space ub_of_aiv(uint32_t sub_block) { return sub_block == 0 ? Space::AIV0_UB : Space::AIV1_UB; }

constexpr uint32_t operator""_KiB(unsigned long long count) { return static_cast<uint32_t>(count << 10); }

inline constexpr uint32_t kBlockBytes = 32;
inline constexpr uint32_t kRepeatBytes = 256;
inline constexpr uint32_t kBlocksPerRepeat = kRepeatBytes / kBlockBytes;
inline constexpr uint32_t kFractalRows = 16;
inline constexpr uint32_t kFractalBytes = kFractalRows * kBlockBytes;
inline constexpr uint32_t kCacheLineBytes = 64;

template <class Int, class Unit>
constexpr Int ceil_div(Int value, Unit unit) {
  return static_cast<Int>((value + unit - 1) / unit);
}

template <class Int, class Unit>
constexpr Int round_up(Int value, Unit unit) {
  return static_cast<Int>(ceil_div(value, unit) * unit);
}

}  // namespace ascemu
