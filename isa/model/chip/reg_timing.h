#pragma once

#include <initializer_list>

#include "isa/model/chip/chip.h"
#include "isa/model/reg_op.h"

namespace ascemu {

// What the instructions of a vector function cost, in cycles. docs/timing.md says where each figure comes from.
struct RegTiming {
  // How long an instruction holds its unit.
  struct Cost {
    float halves = 1;
    float floats = 1;
    float integers = 1;
    // For one register of 64-bit or complex lanes, which the vendor's library works out in several instructions.
    float wide = 4;
  };

  EnumArray<RegOp, Cost> costs;
  // What such a routine takes for a two-register tensor, whose lanes are already split into halves.
  float pair_factor = 1;
  // A routine that keeps subnormal numbers takes this much longer.
  float subnormal_factor = 1;
  float compute_units = 1;
  // Stores have one of these ports, and loads either.
  float memory_ports = 1;
  // From leaving its unit until its result can be used.
  float compute_latency = 0;
  float load_latency = 0;
  float barrier = 0;
  float start = 0;
};

inline constexpr RegTiming kRegTiming3510 = [] {
  using Op = RegOp;
  RegTiming table{};
  const auto cost = [&table](std::initializer_list<Op> ops, RegTiming::Cost cycles) {
    for (const Op op : ops) table.costs[op] = cycles;
  };
  cost({Op::Add, Op::Sub, Op::Abs, Op::Neg, Op::Mull, Op::AddC, Op::SubC, Op::Arange}, {1, 1, 2, 8});
  cost({Op::Mul, Op::MulAddDst}, {1, 1, 2, 12});
  cost({Op::Div}, {8, 4, 60, 578});
  cost({Op::Exp, Op::Ln, Op::Sqrt}, {8, 4});
  cost({Op::Log2, Op::Log10}, {14, 5});
  cost({Op::ExpSub}, {4, 4});
  cost({Op::Cast}, {1, 1, 2, 2});
  cost({Op::Truncate}, {2, 2});
  // Only one unit has these, so they count twice.
  cost({Op::ReduceSum, Op::ReduceMax, Op::ReduceMin}, {2, 2, 2, 24});
  cost({Op::Broadcast, Op::Interleave, Op::DeInterleave, Op::Pack, Op::UnPack}, {2, 2, 2, 2});
  cost({Op::Squeeze}, {10, 10, 10});
  cost({Op::Permute, Op::Unsqueeze, Op::MaskFromBits}, {8, 8, 8});
  cost({Op::Histograms}, {16, 16, 16});
  cost({Op::CreateMask, Op::UpdateMask}, {0, 0, 0, 0});
  cost({Op::Load, Op::LoadUnAlign, Op::Store, Op::StoreUnAlign}, {1, 1, 1, 1});
  cost({Op::LoadBlocks, Op::Gather, Op::GatherB}, {4, 4, 4, 4});
  cost({Op::StoreBlocks, Op::Scatter}, {2, 2, 2, 4});
  table.pair_factor = 0.67F;
  table.subnormal_factor = 4;
  table.compute_units = 2;
  table.memory_ports = 2;
  table.compute_latency = 6;
  table.load_latency = 9;
  table.barrier = 10;
  table.start = 23;
  return table;
}();

constexpr const RegTiming& reg_timing_of(const Generation& /*generation*/) { return kRegTiming3510; }

}  // namespace ascemu
