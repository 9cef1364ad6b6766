#pragma once

#include "isa/model/enum.h"

namespace ascemu {

// State that the scalar unit sets and later instructions use. The shim copies what an instruction needs into it at
// issue, so execution never reads these. They keep their values from one launch to the next.
// clang-format off
ASCEMU_ENUM(Register,
            MaskLow, MaskHigh, MaskMode, DeqScale,
            Ctrl,
            AtomicOp, AtomicType, PadValue,
            LoadLoopSizes, LoadLoop1, LoadLoop2, StoreLoopSizes, StoreLoop1, StoreLoop2, NzPara, ChannelPara,
            NdPara, QuantPre, ReluAlpha, FixpipeConfig,
            FeatureMap, RightFeatureMap, LoadPadding, LoadRepeat, LoadBoundary,
            Aipp0, Aipp1, Aipp2, Aipp3, Aipp4, Aipp5, Aipp6, Aipp7, Aipp8, Aipp9)
// clang-format on

ASCEMU_ENUM(MaskMode, Bits, Count)
ASCEMU_ENUM(AtomicOp, None, Add, Max, Min)

// Set: overflow gives infinity and NaN stays NaN. Clear: half and bfloat16_t results saturate.
inline constexpr uint64_t kCtrlKeepInfNan = uint64_t{1} << 48;
// Set: a cast to an integer keeps the low bits. Clear: it saturates.
inline constexpr uint64_t kCtrlWrapCasts = uint64_t{1} << 59;

// These exist on dav-3510 only.
inline constexpr uint64_t kCtrlFp8AsHiFloat8 = uint64_t{1} << 45;
// A saturating cast to fp8 keeps NaN.
inline constexpr uint64_t kCtrlKeepFp8Nan = uint64_t{1} << 50;
inline constexpr uint64_t kCtrlSaturateIntegers = uint64_t{1} << 53;
// Set: casts follow the bits above. Clear: each cast of the register API says whether it saturates.
inline constexpr uint64_t kCtrlGlobalSaturation = uint64_t{1} << 60;

using Registers = EnumArray<Register, uint64_t>;

constexpr Registers power_on_registers() {
  Registers registers;
  registers[Register::MaskLow] = registers[Register::MaskHigh] = ~uint64_t{0};
  registers[Register::Ctrl] = kCtrlKeepInfNan | kCtrlGlobalSaturation;
  registers[Register::LoadRepeat] = uint64_t{1} << 16;
  return registers;
}

}  // namespace ascemu
