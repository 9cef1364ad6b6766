#pragma once

#include <cstdint>
#include <vector>

#include "isa/model/insn/vector/lanewise.h"

// Lane arithmetic, one element at a time in long double. It shares no code with the emulator's.

namespace ascemu::test {

using Exact = long double;
using Bytes = std::vector<uint8_t>;

Exact decode(DType type, uint64_t bits);
uint64_t encode(DType type, Exact value, CastMode mode = CastMode::Rint, bool saturate = false);

uint64_t element(const Bytes& memory, int64_t bit, uint32_t bits);
void set_element(Bytes& memory, int64_t bit, uint32_t bits, uint64_t value);

// The position in memory, in bits, of a lane.
int64_t lane_bit(const Strided& operand, DType type, uint32_t repeat, uint32_t lane);

struct ActiveLane {
  uint32_t repeat;
  uint32_t lane;
};
std::vector<ActiveLane> active_lanes(const LaneMask& mask, uint32_t width);

uint64_t reference_lane(const LaneWise& insn, uint64_t src0, uint64_t src1, uint64_t old, int64_t position);

}  // namespace ascemu::test
