#pragma once

#include "isa/base/enum.h"

namespace ascemu {

// State that the scalar unit sets and later instructions use. The shim copies what an instruction needs into it at
// issue, so execution never reads these. They keep their values from one launch to the next.
// clang-format off
ASCEMU_ENUM(Register,
            MaskLow, MaskHigh, MaskMode, DeqScale,
            Ctrl,
            AtomicOp, AtomicType, PadValue,
            NdPara, QuantPre, ReluAlpha, FixpipeConfig,
            FeatureMap, RightFeatureMap, LoadPadding, LoadRepeat, LoadBoundary)
// clang-format on

ASCEMU_ENUM(MaskMode, Bits, Count)
ASCEMU_ENUM(AtomicOp, None, Add, Max, Min)

// Set: overflow gives infinity and NaN stays NaN. Clear: half and bfloat16_t results saturate.
inline constexpr uint64_t kCtrlKeepInfNan = uint64_t{1} << 48;

using Registers = EnumArray<Register, uint64_t>;

constexpr Registers power_on_registers() {
  Registers registers;
  registers[Register::MaskLow] = registers[Register::MaskHigh] = ~uint64_t{0};
  registers[Register::Ctrl] = kCtrlKeepInfNan;
  registers[Register::LoadRepeat] = uint64_t{1} << 16;
  return registers;
}

}  // namespace ascemu
