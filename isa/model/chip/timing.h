#pragma once

#include <initializer_list>

#include "isa/model/chip/chip.h"
#include "isa/model/lane_op.h"

// The parameters of the timing pass. docs/timing.md says where each comes from. Times are cycles of the core clock,
// unless a name ends in _ns.

namespace ascemu {

struct PipeTiming {
  // What the scalar unit spends on one instruction for this pipe, working out its operands included.
  float issue = 0;
  // The pipe is held this much longer than its rate gives.
  float setup = 0;
  // From leaving the pipe to completion. The next instruction overlaps it, unless something waits.
  float latency = 0;
};

struct ScalarTiming {
  float simple = 0;
  float queue_call = 0;
  float load = 0;
  float store = 0;
  float flush = 0;
  uint32_t cache_bytes = 0;
};

// Cycles per repeat, unless named otherwise.
struct VectorTiming {
  // By operation, for sources of up to 16 bits and for wider ones.
  EnumArray<LaneOp, uint8_t> narrow;
  EnumArray<LaneOp, uint8_t> wide;
  uint8_t reduce = 0;
  uint8_t wide_block_reduce = 0;
  uint8_t gather_blocks = 0;
  uint8_t compress = 0;
  float gathered_per_cycle = 0;
  float sorted_per_cycle = 0;
  // Adjacent blocks of UB lie in adjacent groups. Stretches of `bank_span` bytes take the banks of each group in turn.
  uint32_t bank_groups = 0;
  uint32_t banks_per_group = 0;
  uint32_t bank_span = 0;
};

struct CubeTiming {
  EnumArray<DType, uint32_t> macs_per_cycle;
  uint32_t hf32_macs_per_cycle = 0;
  uint32_t fixpipe_sums_per_cycle = 0;
  uint32_t fixpipe_bytes_per_cycle = 0;
  uint32_t nd2nz_bytes_per_cycle = 0;
  // MTE1 and MTE2 share L1. While both use it, each cycle of MTE1's work delays MTE2, and itself, by this much.
  float l1_fill_delay = 0;
  float l1_read_delay = 0;
};

struct GmTiming {
  // A transfer is a series of requests, each inside one line and charged in sectors. A run that does not start on a
  // block goes in requests of `unaligned_bytes`.
  uint32_t line_bytes = 0;
  uint32_t sector_bytes = 0;
  uint32_t unaligned_bytes = 0;
  // How many requests a core can have under way, and how closely they can follow one another.
  EnumArray<CoreKind, uint32_t> window;
  float request_cycles = 0;
  // Requests for one line take turns.
  float line_turn_ns = 0;
  float atomic_turn_ns = 0;
  float l2_latency_ns = 0;
  float write_latency_ns = 0;
  float hbm_latency_ns = 0;
  // For the whole chip.
  float l2_bytes_per_cycle = 0;
  // A write goes on while the line that it displaces waits up to this long to be written back.
  float write_back_slack_ns = 0;
  // For each stack. Lines are scattered over its channels. Writing back is slower because it interrupts reading.
  uint32_t hbm_stack_gib = 0;
  uint32_t hbm_channels = 0;
  float hbm_read_bytes_per_ns = 0;
  float hbm_write_bytes_per_ns = 0;
};

struct TimingTable {
  EnumArray<Pipe, PipeTiming> pipes;
  uint32_t queue_depth = 0;
  // How fast a copy can read or write each on-chip memory.
  EnumArray<Space, uint32_t> bytes_per_cycle;
  // How fast each kind of core reads from L2, and how fast MTE3 writes to it.
  EnumArray<CoreKind, uint32_t> port_bytes_per_cycle;
  uint32_t store_bytes_per_cycle = 0;
  float flag_latency = 0;
  float cross_core_latency_ns = 0;
  // Once for a launch, from one core's start to the next one's, and from one block to the next on a core.
  float launch_ns = 0;
  float core_stagger_ns = 0;
  float block_gap_ns = 0;
  // The scalar unit fetches the code and the arguments of its first block.
  float prologue_ns = 0;
  ScalarTiming scalar;
  VectorTiming vector;
  CubeTiming cube;
  GmTiming gm;
};

inline constexpr TimingTable kTiming2201 = [] {
  TimingTable table{};
  table.pipes[Pipe::V] = {3, 0, 23};
  table.pipes[Pipe::M] = {10, 9, 53};
  table.pipes[Pipe::MTE1] = {10, 2, 43};
  table.pipes[Pipe::MTE2] = {4, 19, 23};
  table.pipes[Pipe::MTE3] = {4, 17, 23};
  table.pipes[Pipe::FIX] = {20, 17, 43};
  table.queue_depth = 32;
  for (uint32_t& rate : table.bytes_per_cycle) rate = 256;
  table.bytes_per_cycle[Space::L0B] = 128;
  table.bytes_per_cycle[Space::BT] = table.bytes_per_cycle[Space::FB] = 32;
  table.port_bytes_per_cycle[CoreKind::AIC] = 256;
  table.port_bytes_per_cycle[CoreKind::AIV] = 128;
  table.store_bytes_per_cycle = 64;
  table.flag_latency = 2;
  table.cross_core_latency_ns = 200;
  table.launch_ns = 500;
  table.core_stagger_ns = 40;
  table.block_gap_ns = 800;
  table.prologue_ns = 1200;

  ScalarTiming& scalar = table.scalar;
  scalar.simple = 1;
  scalar.queue_call = 12;
  scalar.load = 13;
  scalar.store = 8;
  scalar.flush = 50;
  scalar.cache_bytes = 16_KiB;

  VectorTiming& vector = table.vector;
  for (const LaneOp op : kAll<LaneOp>) vector.narrow[op] = vector.wide[op] = 1;
  for (const LaneOp op : {LaneOp::Exp, LaneOp::Ln, LaneOp::Sqrt, LaneOp::Div}) {
    vector.narrow[op] = 4;
    vector.wide[op] = 2;
  }
  vector.narrow[LaneOp::MulAddDst] = vector.wide[LaneOp::MulAddDst] = 2;
  vector.reduce = 7;
  vector.wide_block_reduce = 1;
  vector.gather_blocks = 3;
  vector.compress = 2;
  vector.gathered_per_cycle = 5;
  vector.sorted_per_cycle = 2;
  vector.bank_groups = 16;
  vector.banks_per_group = 3;
  vector.bank_span = 64_KiB;

  CubeTiming& cube = table.cube;
  for (uint32_t& rate : cube.macs_per_cycle) rate = 4096;
  cube.macs_per_cycle[DType::F32] = 1024;
  cube.macs_per_cycle[DType::I8] = 8192;
  cube.macs_per_cycle[DType::I4] = 16384;
  cube.hf32_macs_per_cycle = 2048;
  cube.fixpipe_sums_per_cycle = 64;
  cube.fixpipe_bytes_per_cycle = 128;
  cube.nd2nz_bytes_per_cycle = 128;
  cube.l1_fill_delay = 0.5F;
  cube.l1_read_delay = 0.2F;

  GmTiming& gm = table.gm;
  gm.line_bytes = 512;
  gm.sector_bytes = 128;
  gm.unaligned_bytes = 128;
  gm.window[CoreKind::AIC] = 64;
  gm.window[CoreKind::AIV] = 48;
  gm.request_cycles = 2;
  gm.line_turn_ns = 6;
  gm.atomic_turn_ns = 16;
  gm.l2_latency_ns = 115;
  gm.hbm_latency_ns = 272;
  gm.l2_bytes_per_cycle = 2800;
  gm.write_latency_ns = 82;
  gm.write_back_slack_ns = 1500;
  gm.hbm_stack_gib = 16;
  gm.hbm_channels = 16;
  gm.hbm_read_bytes_per_ns = 372;
  gm.hbm_write_bytes_per_ns = 210;
  return table;
}();

inline constexpr TimingTable kTiming3510 = [] {
  TimingTable table = kTiming2201;
  table.bytes_per_cycle[Space::L0B] = 256;
  for (const Space peer : {Space::AIV0_UB, Space::AIV1_UB, Space::AIC_L1}) table.bytes_per_cycle[peer] = 128;
  table.pipes[Pipe::V] = {3, 0, 29};
  table.pipes[Pipe::M] = {10, 3, 89};
  table.pipes[Pipe::MTE1] = {10, 2, 23};
  table.pipes[Pipe::MTE2] = {4, 37, 23};
  table.pipes[Pipe::MTE3] = {4, 37, 23};
  table.store_bytes_per_cycle = 128;
  table.launch_ns = 700;
  table.core_stagger_ns = 15;
  table.block_gap_ns = 900;
  table.prologue_ns = 300;
  table.scalar.load = 11;

  VectorTiming& vector = table.vector;
  for (const LaneOp op : {LaneOp::Divs, LaneOp::ExpSub, LaneOp::Reciprocal, LaneOp::Rsqrt}) {
    vector.narrow[op] = vector.narrow[LaneOp::Div];
    vector.wide[op] = vector.wide[LaneOp::Div];
  }
  vector.narrow[LaneOp::MulAddDst] = vector.wide[LaneOp::MulAddDst] = 1;
  vector.reduce = 1;
  vector.gathered_per_cycle = 32;
  vector.bank_groups = 8;
  vector.banks_per_group = 2;
  vector.bank_span = 256;

  CubeTiming& cube = table.cube;
  cube.nd2nz_bytes_per_cycle = 256;
  cube.macs_per_cycle[DType::F32] = 256;
  for (const DType type : {DType::F8E4M3, DType::F8E5M2, DType::HiF8}) cube.macs_per_cycle[type] = 8192;
  for (const DType type : {DType::F4E2M1, DType::F4E1M2}) cube.macs_per_cycle[type] = 16384;
  GmTiming& gm = table.gm;
  gm.unaligned_bytes = 512;
  gm.window[CoreKind::AIC] = 128;
  gm.window[CoreKind::AIV] = 128;
  gm.request_cycles = 1;
  gm.line_turn_ns = 8;
  gm.l2_latency_ns = 150;
  gm.hbm_latency_ns = 340;
  gm.l2_bytes_per_cycle = 3000;
  gm.hbm_read_bytes_per_ns = 203;
  gm.hbm_write_bytes_per_ns = 130;
  return table;
}();

inline constexpr TimingTable kTiming2002 = [] {
  TimingTable table = kTiming2201;
  table.port_bytes_per_cycle[CoreKind::AIC] = 128;
  table.gm.l2_bytes_per_cycle = 1024;
  table.gm.hbm_stack_gib = 24;
  table.gm.hbm_read_bytes_per_ns = 180;
  table.gm.hbm_write_bytes_per_ns = 120;
  return table;
}();

inline constexpr EnumArray<Arch, const TimingTable*> kTimingTables{{&kTiming2201, &kTiming3510, &kTiming2002}};

constexpr const TimingTable& timing_of(const Chip& chip) { return *kTimingTables[chip.generation.arch]; }

constexpr double cycles_in(const Chip& chip, double nanoseconds) { return nanoseconds * chip.mhz / 1000; }

}  // namespace ascemu
