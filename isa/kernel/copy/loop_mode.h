#pragma once

#include "isa/kernel/copy/params.h"
#include "isa/kernel/lower.h"
#include "isa/model/insn/copy/copy.h"

// On dav-3510, two loops that are set beforehand repeat every copy between GM and UB.

namespace ascemu::shim {

// A register holds both sizes, or the stride in GM and then that in UB.
inline constexpr int kLoopSizeBits = 21;
inline constexpr int kGmStrideBits = 40;
inline constexpr uint64_t kSingleLoops = uint64_t{1} << kLoopSizeBits | 1;

// The registers of one direction. `sizes` is 0 while the loops are off.
struct LoopRegisters {
  Register sizes;
  Register strides[2];
};

inline constexpr LoopRegisters kLoadLoops{Register::LoadLoopSizes, {Register::LoadLoop1, Register::LoadLoop2}};
inline constexpr LoopRegisters kStoreLoops{Register::StoreLoopSizes, {Register::StoreLoop1, Register::StoreLoop2}};

// `copy` is the instruction of this kind, and is moved along the loops.
ASCEMU_ENTRY void repeat_copy(const InsnKind& kind, Bursts& copy, const LoopRegisters& loops);
ASCEMU_ENTRY void set_copy_loops(const AscendC::LoopModeParams& params, bool load);

template <class Copy>
inline void issue_in_loops(Copy copy) {
  const bool load = copy.src.space == Space::GM;
  const LoopRegisters& loops = load ? kLoadLoops : kStoreLoops;
  if ((!load && copy.dst.space != Space::GM) || get_register(loops.sizes) == 0) return issue(copy);
  repeat_copy(KindOf<Copy>::value, copy, loops);
}

}  // namespace ascemu::shim

namespace AscendC {

ASCEMU_ONLY_3510 inline void SetLoopModePara(const LoopModeParams& params, DataCopyMVType type) {
  if (ascemu::shim::kOnVector) ascemu::shim::set_copy_loops(params, type == DataCopyMVType::OUT_TO_UB);
}

ASCEMU_ONLY_3510 inline void ResetLoopModePara(DataCopyMVType type) { SetLoopModePara({1, 1, 0, 0, 0, 0}, type); }

}  // namespace AscendC
