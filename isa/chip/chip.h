#pragma once

#include "isa/base/dtype.h"
#include "isa/base/units.h"

namespace ascemu {

ASCEMU_ENUM(Arch, Dav2201)

inline constexpr uint32_t kEventIds = 8;
inline constexpr uint32_t kCrossCoreIds = 16;
inline constexpr uint32_t kCrossCoreCounterLimit = 15;
inline constexpr uint32_t kMaxBlocks = 65535;

struct CoreTable {
  EnumSet<Pipe> pipes;
  EnumSet<Space> spaces;
  // The pipes that each pipe can set a flag for.
  EnumArray<Pipe, EnumSet<Pipe>> flag_targets;
};

// What the chips of one generation share. The data types that an instruction family accepts, and its timing, are
// further tables in this folder, indexed by Arch.
struct Generation {
  Arch arch;
  const char* name;
  uint32_t npu_arch;
  uint32_t cce_aicore;
  EnumArray<Space, uint32_t> bytes;
  EnumArray<Space, uint32_t> alignment;
  // Where the scratch area of the vendor's library lies in UB.
  uint32_t ub_scratch_offset;
  uint32_t ub_scratch_bytes;
  // Cube + vector kernels lose this much at the top of UB and of L1.
  uint32_t mixed_reserved_bytes;
  // The start of an operator's GM workspace, which belongs to the vendor's library.
  uint32_t system_workspace_bytes;
  uint32_t vector_cores_per_cube;
  // Pipes on which an instruction completes before the next one starts.
  EnumSet<Pipe> in_order_pipes;
  uint32_t system_cycle_mhz;
  EnumArray<CoreKind, CoreTable> cores;
};

inline constexpr Generation kDav2201 = [] {
  Generation table{};
  table.arch = Arch::Dav2201;
  table.name = "dav-2201";
  table.npu_arch = 2201;
  table.cce_aicore = 220;
  const auto memory = [&table](Space space, uint32_t bytes, uint32_t alignment) {
    table.bytes[space] = bytes;
    table.alignment[space] = alignment;
  };
  memory(Space::GM, 0, 1);
  memory(Space::UB, 192_KiB, 32);
  memory(Space::L1, 512_KiB, 32);
  memory(Space::L0A, 64_KiB, 512);
  memory(Space::L0B, 64_KiB, 512);
  memory(Space::L0C, 128_KiB, 64);
  memory(Space::BT, 1_KiB, 64);
  memory(Space::FB, 2_KiB, 64);
  memory(Space::SPR, 256, 1);
  memory(Space::IDX, 16_KiB, 1);
  table.ub_scratch_offset = 184_KiB;
  table.ub_scratch_bytes = 8_KiB;
  table.mixed_reserved_bytes = 256;
  table.system_workspace_bytes = 16384_KiB;
  table.vector_cores_per_cube = 2;
  table.in_order_pipes = {Pipe::S};
  table.system_cycle_mhz = 50;

  CoreTable& aiv = table.cores[CoreKind::AIV];
  aiv.pipes = {Pipe::S, Pipe::V, Pipe::MTE2, Pipe::MTE3};
  aiv.spaces = {Space::GM, Space::UB, Space::SPR};
  aiv.flag_targets[Pipe::S] = {Pipe::V, Pipe::MTE2, Pipe::MTE3};
  aiv.flag_targets[Pipe::V] = {Pipe::S, Pipe::MTE2, Pipe::MTE3};
  aiv.flag_targets[Pipe::MTE2] = {Pipe::S, Pipe::V, Pipe::MTE3};
  aiv.flag_targets[Pipe::MTE3] = {Pipe::S, Pipe::V, Pipe::MTE2};

  CoreTable& aic = table.cores[CoreKind::AIC];
  aic.pipes = {Pipe::S, Pipe::M, Pipe::MTE1, Pipe::MTE2, Pipe::MTE3, Pipe::FIX};
  aic.spaces = {Space::GM, Space::L1, Space::L0A, Space::L0B, Space::L0C, Space::BT, Space::FB, Space::IDX};
  aic.flag_targets[Pipe::S] = {Pipe::MTE2, Pipe::MTE3};
  aic.flag_targets[Pipe::M] = {Pipe::S, Pipe::MTE1, Pipe::MTE2, Pipe::FIX};
  aic.flag_targets[Pipe::MTE1] = {Pipe::M, Pipe::MTE2, Pipe::MTE3, Pipe::FIX};
  aic.flag_targets[Pipe::MTE2] = {Pipe::S, Pipe::M, Pipe::MTE1, Pipe::MTE3, Pipe::FIX};
  aic.flag_targets[Pipe::MTE3] = {Pipe::S, Pipe::MTE1, Pipe::MTE2};
  aic.flag_targets[Pipe::FIX] = {Pipe::S, Pipe::M, Pipe::MTE1, Pipe::MTE2, Pipe::MTE3};
  return table;
}();

inline constexpr EnumArray<Arch, const Generation*> kGenerations{{&kDav2201}};

struct Chip {
  const char* name;
  // Other names of the same part, separated by spaces.
  const char* aliases;
  const Generation& generation;
  uint32_t cube_cores;
  uint32_t mhz;
  uint32_t l2_mib;
  uint32_t gm_gib;

  constexpr uint32_t cores(CoreKind kind) const {
    return kind == CoreKind::AIC ? cube_cores : cube_cores * generation.vector_cores_per_cube;
  }
};

// The first chip of a generation is its default.
inline constexpr Chip kChips[] = {
    {"910B2", "910B 910B2C 910_9381 910_9382 910_93", kDav2201, 24, 1800, 192, 64},
    {"910B1", "910_9391 910_9392", kDav2201, 24, 1850, 192, 64},
    {"910B3", "910_9372", kDav2201, 20, 1800, 192, 64},
    {"910B4", "910B4-1 910_9362", kDav2201, 20, 1500, 96, 32},
};

// By name or alias, in any letter case, with or without "Ascend". Null if there is no such chip.
const Chip* find_chip(const char* name);
// By a name such as "dav-2201". Null if there is no such generation.
const Chip* default_chip_of(const char* generation);

}  // namespace ascemu
