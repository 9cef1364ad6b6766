#pragma once

#include <initializer_list>

#include "isa/model/dtype.h"
#include "isa/model/units.h"

namespace ascemu {

ASCEMU_ENUM(Arch, Dav2201, Dav3510, Dav2002)

inline constexpr uint32_t kEventIds = 8;
inline constexpr uint32_t kCrossCoreIds = 16;
// Mode 4 has counters of its own after those of the other modes; an AIC has a set for each of its AIVs.
inline constexpr uint32_t kCrossCoreCounters = 3 * kCrossCoreIds;
inline constexpr uint32_t kMutexIds = 32;
// The rest belong to the vendor's library.
inline constexpr uint32_t kFreeMutexIds = 28;
inline constexpr uint32_t kCrossCoreCounterLimit = 15;
// Of a core's scalar unit.
inline constexpr uint32_t kCardStackBytes = 32_KiB;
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
  EnumArray<Space, uint32_t> bytes;
  EnumArray<Space, uint32_t> alignment;
  // Where the scratch area of the vendor's library lies in UB.
  uint32_t ub_scratch_offset;
  uint32_t ub_scratch_bytes;
  // Cube + vector kernels lose this much at the top of UB and of L1.
  uint32_t mixed_reserved_bytes;
  // The start of an operator's GM workspace, which belongs to the vendor's library.
  uint32_t system_workspace_bytes;
  // What aclrtMalloc adds to an allocation, once it has rounded it up to whole blocks.
  uint32_t malloc_extra_bytes;
  uint32_t vector_cores_per_cube;
  // Pipes on which an instruction completes before the next one starts.
  EnumSet<Pipe> in_order_pipes;
  EnumArray<CoreKind, CoreTable> cores;
  // An AIC can write the UB of its AIVs, and they can write its L1. They have cross-core mode 4, and a cross-core wait
  // holds only the pipe that it names.
  bool linked_cores;
  bool has_mutexes;
  // The vector unit works on registers, and the tensor API is a library over them.
  bool has_vector_registers;
  // Half results saturate whatever CTRL says.
  bool always_saturates;

  // One scalar unit drives both cube and vector. Such a core counts as an AIC, and there are no AIVs.
  constexpr bool unified() const { return vector_cores_per_cube == 0; }

  // What the kernel and its tiling are told that they have.
  constexpr uint32_t usable_ub_bytes() const {
    return has_vector_registers ? ub_scratch_offset : bytes[Space::UB] - mixed_reserved_bytes;
  }

  constexpr void set_memory(Space space, uint32_t size, uint32_t aligned_to) {
    bytes[space] = size;
    alignment[space] = aligned_to;
  }
};

inline constexpr Generation kDav2201 = [] {
  Generation table{};
  table.arch = Arch::Dav2201;
  table.name = "dav-2201";
  table.npu_arch = 2201;
  table.set_memory(Space::GM, 0, 1);
  table.set_memory(Space::UB, 192_KiB, 32);
  table.set_memory(Space::L1, 512_KiB, 32);
  table.set_memory(Space::L0A, 64_KiB, 512);
  table.set_memory(Space::L0B, 64_KiB, 512);
  table.set_memory(Space::L0C, 128_KiB, 64);
  table.set_memory(Space::BT, 1_KiB, 64);
  table.set_memory(Space::FB, 2_KiB, 64);
  table.set_memory(Space::SPR, 256, 1);
  table.set_memory(Space::WORK, 256_KiB, 32);
  table.set_memory(Space::IDX, 16_KiB, 1);
  table.ub_scratch_offset = 184_KiB;
  table.ub_scratch_bytes = 8_KiB;
  table.mixed_reserved_bytes = 256;
  table.system_workspace_bytes = 16384_KiB;
  table.malloc_extra_bytes = 32;
  table.vector_cores_per_cube = 2;
  table.in_order_pipes = {Pipe::S};

  CoreTable& aiv = table.cores[CoreKind::AIV];
  aiv.pipes = {Pipe::S, Pipe::V, Pipe::MTE2, Pipe::MTE3};
  aiv.spaces = {Space::GM, Space::UB, Space::WORK, Space::SPR};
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

inline constexpr Generation kDav3510 = [] {
  Generation table = kDav2201;
  table.arch = Arch::Dav3510;
  table.name = "dav-3510";
  table.npu_arch = 3510;

  for (const Space ub : {Space::UB, Space::AIV0_UB, Space::AIV1_UB}) table.set_memory(ub, 256_KiB, 32);
  table.set_memory(Space::AIC_L1, table.bytes[Space::L1], 32);
  table.set_memory(Space::L0C, 256_KiB, 64);
  table.set_memory(Space::BT, 4_KiB, 64);
  table.set_memory(Space::FB, 4_KiB, 64);
  table.set_memory(Space::L0A_MX, 4_KiB, 32);
  table.set_memory(Space::L0B_MX, 4_KiB, 32);
  table.set_memory(Space::IDX, 0, 1);
  table.ub_scratch_offset = 248_KiB;
  table.mixed_reserved_bytes = 0;
  table.malloc_extra_bytes = 0;
  table.in_order_pipes = {Pipe::S, Pipe::V};
  table.linked_cores = table.has_mutexes = table.has_vector_registers = true;

  CoreTable& aic = table.cores[CoreKind::AIC];
  aic.pipes = {Pipe::S, Pipe::M, Pipe::MTE1, Pipe::MTE2, Pipe::FIX};
  aic.spaces = {Space::GM, Space::L1, Space::L0A, Space::L0B,    Space::L0C,
                Space::BT, Space::FB, Space::SPR, Space::L0A_MX, Space::L0B_MX};
  aic.flag_targets[Pipe::S] = {Pipe::MTE2};
  aic.flag_targets[Pipe::MTE1] = {Pipe::M, Pipe::MTE2, Pipe::FIX};
  aic.flag_targets[Pipe::MTE2] = {Pipe::S, Pipe::M, Pipe::MTE1, Pipe::FIX};
  aic.flag_targets[Pipe::MTE3] = {};
  aic.flag_targets[Pipe::FIX] = {Pipe::S, Pipe::M, Pipe::MTE1, Pipe::MTE2};
  return table;
}();

inline constexpr Generation kDav2002 = [] {
  Generation table = kDav2201;
  table.arch = Arch::Dav2002;
  table.name = "dav-2002";
  table.npu_arch = 2002;

  table.set_memory(Space::UB, 256_KiB, 32);
  table.set_memory(Space::L1, 1024_KiB, 32);
  table.set_memory(Space::L0C, 256_KiB, 64);
  for (const Space absent : {Space::BT, Space::FB, Space::IDX}) table.set_memory(absent, 0, 1);
  table.ub_scratch_offset = 248_KiB;
  table.mixed_reserved_bytes = 0;
  table.system_workspace_bytes = 2048_KiB;
  table.vector_cores_per_cube = 0;
  table.always_saturates = true;

  table.cores = {};
  CoreTable& core = table.cores[CoreKind::AIC];
  core.pipes = {Pipe::S, Pipe::V, Pipe::M, Pipe::MTE1, Pipe::MTE2, Pipe::MTE3};
  core.spaces = {Space::GM, Space::UB, Space::WORK, Space::SPR, Space::L1, Space::L0A, Space::L0B, Space::L0C};
  core.flag_targets[Pipe::S] = {Pipe::V, Pipe::MTE2, Pipe::MTE3};
  core.flag_targets[Pipe::V] = {Pipe::S, Pipe::M, Pipe::MTE1, Pipe::MTE2, Pipe::MTE3};
  core.flag_targets[Pipe::M] = {Pipe::S, Pipe::V, Pipe::MTE1, Pipe::MTE2};
  core.flag_targets[Pipe::MTE1] = {Pipe::V, Pipe::M, Pipe::MTE2, Pipe::MTE3};
  core.flag_targets[Pipe::MTE2] = {Pipe::S, Pipe::V, Pipe::M, Pipe::MTE1, Pipe::MTE3};
  core.flag_targets[Pipe::MTE3] = {Pipe::S, Pipe::V, Pipe::MTE1, Pipe::MTE2};
  return table;
}();

inline constexpr EnumArray<Arch, const Generation*> kGenerations{{&kDav2201, &kDav3510, &kDav2002}};

// Null if there is no generation with this __NPU_ARCH__.
constexpr const Generation* generation_numbered(uint64_t npu_arch) {
  for (const Generation* generation : kGenerations) {
    if (generation->npu_arch == npu_arch) return generation;
  }
  return nullptr;
}

struct Chip {
  const char* name;
  // Other names of the same part, separated by spaces.
  const char* aliases;
  // The vendor's short name, without "Ascend".
  const char* family;
  const Generation& generation;
  uint32_t cube_cores;
  uint32_t mhz;
  uint32_t l2_mib;
  // In units of `gm_unit`.
  uint32_t gm_gib;
  int64_t gm_unit = int64_t{1} << 30;

  constexpr int64_t gm_bytes() const { return gm_gib * gm_unit; }
  constexpr uint32_t cores(CoreKind kind) const {
    return kind == CoreKind::AIC ? cube_cores : cube_cores * generation.vector_cores_per_cube;
  }
  // The cores that have a vector unit.
  constexpr uint32_t vector_units() const { return generation.unified() ? cube_cores : cores(CoreKind::AIV); }
};

// As the vendor's platform files have them. The first chip of a generation is its default.
inline constexpr Chip kChips[] = {
    {"910B2", "910B", "910B", kDav2201, 24, 1800, 192, 64},
    {"910B1", "", "910B", kDav2201, 24, 1850, 192, 64},
    {"910B2C", "", "910B", kDav2201, 24, 1800, 192, 64},
    {"910B3", "", "910B", kDav2201, 20, 1800, 192, 64},
    {"910B4", "", "910B", kDav2201, 20, 1500, 96, 32},
    {"910B4-1", "", "910B", kDav2201, 20, 1500, 168, 32},
    {"910_9362", "", "910_93", kDav2201, 20, 1500, 168, 64},
    {"910_9363", "", "910_93", kDav2201, 20, 1500, 168, 32},
    {"910_9372", "", "910_93", kDav2201, 20, 1800, 192, 64},
    {"910_9381", "910_93", "910_93", kDav2201, 24, 1800, 192, 64},
    {"910_9382", "", "910_93", kDav2201, 24, 1800, 192, 64},
    {"910_9391", "", "910_93", kDav2201, 24, 1850, 192, 64},
    {"910_9392", "", "910_93", kDav2201, 24, 1850, 192, 64},
    {"950PR", "950 910_95", "950", kDav3510, 32, 1650, 128, 128},
    {"950DT_950x", "", "950", kDav3510, 8, 1650, 32, 24},
    {"950DT_950y", "", "950", kDav3510, 8, 1650, 32, 16},
    {"950DT_9571", "", "950", kDav3510, 28, 1650, 128, 144},
    {"950DT_9572", "", "950", kDav3510, 28, 1650, 128, 96},
    {"950DT_9573", "", "950", kDav3510, 28, 1650, 112, 126},
    {"950DT_9574", "", "950", kDav3510, 28, 1650, 112, 84},
    {"950DT_9575", "", "950", kDav3510, 28, 1650, 128, 96},
    {"950DT_9576", "", "950", kDav3510, 28, 1650, 128, 64},
    {"950DT_9577", "", "950", kDav3510, 28, 1650, 112, 84},
    {"950DT_9578", "", "950", kDav3510, 28, 1650, 112, 56},
    {"950DT_9581", "950DT 950PR_9581 910_9581", "950", kDav3510, 32, 1650, 128, 144},
    {"950DT_9581x", "", "950", kDav3510, 32, 1650, 128, 144},
    {"950DT_9582", "", "950", kDav3510, 32, 1650, 128, 96},
    {"950DT_9582x", "", "950", kDav3510, 32, 1650, 128, 96},
    {"950DT_9583", "", "950", kDav3510, 32, 1650, 112, 126},
    {"950DT_9584", "", "950", kDav3510, 32, 1650, 112, 84},
    {"950DT_9585", "", "950", kDav3510, 32, 1650, 128, 96},
    {"950DT_9586", "", "950", kDav3510, 32, 1650, 128, 64},
    {"950DT_9587", "", "950", kDav3510, 32, 1650, 112, 84},
    {"950DT_9588", "", "950", kDav3510, 32, 1650, 112, 56},
    {"950DT_9591", "", "950", kDav3510, 36, 1800, 128, 144},
    {"950DT_9592", "", "950", kDav3510, 36, 1800, 128, 96},
    {"950DT_9595", "", "950", kDav3510, 36, 1800, 128, 96},
    {"950DT_9596", "", "950", kDav3510, 36, 1800, 128, 64},
    {"950DT_95A1", "", "950", kDav3510, 36, 1800, 128, 144},
    {"950DT_95A2", "", "950", kDav3510, 36, 1800, 128, 96},
    {"950PR_950z", "", "950", kDav3510, 4, 1650, 16, 24},
    {"950PR_9579", "910_9579", "950", kDav3510, 28, 1650, 128, 128},
    {"950PR_957b", "910_957b", "950", kDav3510, 28, 1650, 112, 112},
    {"950PR_957bx", "", "950", kDav3510, 28, 1650, 112, 112},
    {"950PR_957c", "", "950", kDav3510, 28, 1650, 112, 84},
    {"950PR_957d", "", "950", kDav3510, 28, 1650, 96, 96},
    {"950PR_9589", "910_9589", "950", kDav3510, 32, 1650, 128, 128},
    {"950PR_958b", "", "950", kDav3510, 32, 1650, 112, 112},
    {"950PR_9599", "910_9599", "950", kDav3510, 36, 1800, 128, 128},
    {"350_354f", "", "350", kDav3510, 14, 1650, 56, 56},
    {"350_355e", "", "350", kDav3510, 16, 1650, 64, 64},
    {"310P3", "310P", "310P", kDav2002, 8, 1060, 16, 24, 1'000'000'000},
    {"310P1", "", "310P", kDav2002, 10, 1060, 16, 24, 1'000'000'000},
    {"310P5", "", "310P", kDav2002, 8, 800, 16, 24, 1'000'000'000},
    {"310P7", "", "310P", kDav2002, 8, 550, 16, 24, 1'000'000'000},
};

// By name or alias, in any letter case, with or without "Ascend". Null if there is no such chip.
const Chip* find_chip(const char* name);
// By a name such as "dav-2201". Null if there is no such generation.
const Chip* default_chip_of(const char* generation);

}  // namespace ascemu
