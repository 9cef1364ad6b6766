#pragma once

#include "isa/kernel/target.h"

namespace AscendC {

enum class TPosition : uint8_t {
  GM,
  A1,
  A2,
  B1,
  B2,
  C1,
  C2,
  CO1,
  CO2,
  VECIN,
  VECOUT,
  VECCALC,
  LCM = VECCALC,
  SPM,
  SHM = SPM,
  TSCM,
  C2PIPE2GM,
  C2PIPE2LOCAL,
  MAX,
};
using QuePosition = TPosition;

enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };

}  // namespace AscendC

namespace ascemu::shim {

constexpr Space space_of(AscendC::TPosition position, bool unified = kTarget.unified()) {
  using AscendC::TPosition;
  // With no Fixpipe and no bias table, results and biases pass through UB.
  if (unified && (position == TPosition::CO2 || position == TPosition::C1)) return Space::UB;
  if (unified && position == TPosition::C2) return Space::L0C;
  switch (position) {
    case TPosition::VECIN:
    case TPosition::VECOUT:
    case TPosition::VECCALC: return Space::UB;
    case TPosition::A1:
    case TPosition::B1:
    case TPosition::C1:
    case TPosition::SPM:
    case TPosition::TSCM: return Space::L1;
    case TPosition::A2: return Space::L0A;
    case TPosition::B2: return Space::L0B;
    case TPosition::CO1: return Space::L0C;
    case TPosition::C2: return Space::BT;
    case TPosition::C2PIPE2GM:
    case TPosition::C2PIPE2LOCAL: return Space::FB;
    default: return Space::GM;
  }
}

}  // namespace ascemu::shim

namespace AscendC {

// Hardware lists the memories in the order of Space.
constexpr Hardware GetPhyType(TPosition position) { return static_cast<Hardware>(ascemu::shim::space_of(position)); }
static_assert(GetPhyType(TPosition::C2PIPE2GM) == Hardware::FIXBUF);

constexpr bool PhyPosIsGM(TPosition position) { return GetPhyType(position) == Hardware::GM; }
constexpr bool PhyPosIsUB(TPosition position) { return GetPhyType(position) == Hardware::UB; }
constexpr bool PhyPosIsL1(TPosition position) { return GetPhyType(position) == Hardware::L1; }
constexpr bool PhyPosIsL0C(TPosition position) { return GetPhyType(position) == Hardware::L0C; }

}  // namespace AscendC
