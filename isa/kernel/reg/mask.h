#pragma once

#include "isa/kernel/reg/lower.h"

// Making and combining mask registers.

namespace ascemu::shim {

// The bytes that each lane takes in one register, and so its bits in a mask.
template <class T, const AscendC::Reg::RegTrait& kTrait>
inline constexpr size_t kLaneBytes = sizeof(T) >= 4 ? sizeof(T) / kTrait.REG_NUM : sizeof(T);

template <RegOp kOp, size_t kBytes = 1, auto kMode = 0, auto kPart = 0>
inline constexpr RegCode kOnMasks = reg_code(kOp, unsigned_of_size(kBytes), unsigned_of_size(kBytes), 0, kMode, kPart);

}  // namespace ascemu::shim

#define ASCEMU_MASK_OP(op, ...) ::ascemu::shim::kOnMasks<::ascemu::RegOp::op, __VA_ARGS__>

#define ASCEMU_MASK_UNARY(Name, op)                                                   \
  ASCEMU_REG void Name(MaskReg& dst, const MaskReg& src, const MaskReg& mask) {       \
    ascemu::record_register_op(ASCEMU_MASK_OP(op, 1), 0, &dst, &src, nullptr, &mask); \
  }

#define ASCEMU_MASK_BINARY(Name, op)                                                                  \
  ASCEMU_REG void Name(MaskReg& dst, const MaskReg& src0, const MaskReg& src1, const MaskReg& mask) { \
    ascemu::record_register_op(ASCEMU_MASK_OP(op, 1), 0, &dst, &src0, &src1, &mask);                  \
  }

#define ASCEMU_MASK_WEAVE(Name, op)                                                                    \
  template <class T>                                                                                   \
  ASCEMU_REG void Name(MaskReg& dst0, MaskReg& dst1, const MaskReg& src0, const MaskReg& src1) {       \
    ascemu::record_register_op(ASCEMU_MASK_OP(op, sizeof(T)), 0, &dst0, &src0, &src1, nullptr, &dst1); \
  }

#define ASCEMU_MASK_HALVES(Name, op)                                                             \
  template <HighLowPart part = HighLowPart::LOWEST>                                              \
  ASCEMU_REG void Name(MaskReg& dst, const MaskReg& src) {                                       \
    ascemu::record_register_op(ASCEMU_MASK_OP(op, 1, 0, part), 0, &dst, &src, nullptr, nullptr); \
  }

namespace AscendC::Reg {

template <class T, MaskPattern pattern = MaskPattern::ALL, const RegTrait& trait = RegTraitNumOne>
ASCEMU_REG MaskReg CreateMask() {
  constexpr auto kPattern =
      pattern == MaskPattern::ALLF ? ascemu::LanePattern::ALLF : static_cast<ascemu::LanePattern>(pattern);
  return {ASCEMU_MASK_OP(CreateMask, ascemu::shim::kLaneBytes<T, trait>, kPattern), 0};
}

template <class T, const RegTrait& trait = RegTraitNumOne>
ASCEMU_REG MaskReg UpdateMask(uint32_t& remaining) {
  constexpr size_t kBytes = ascemu::shim::kLaneBytes<T, trait>;
  constexpr uint32_t kLanes = ascemu::kVectorBytes / kBytes;
  const uint32_t active = remaining < kLanes ? remaining : kLanes;
  remaining -= active;
  return {ASCEMU_MASK_OP(UpdateMask, kBytes), active};
}

template <class T>
ASCEMU_REG MaskReg MoveMask() {
  static_assert(sizeof(T) == 2 || sizeof(T) == 4, "MoveMask takes a type of 16 or 32 bits");
  return {ASCEMU_MASK_OP(MoveMask, sizeof(T)), 0};
}

template <class T = DefaultType, int16_t piece, class U>
ASCEMU_REG void MaskGenWithRegTensor(MaskReg& dst, U& src) {
  constexpr size_t kBytes = sizeof(typename U::ActualT);
  static_assert(kBytes == 2 || kBytes == 4, "MaskGenWithRegTensor takes a type of 16 or 32 bits");
  static_assert(piece >= 0 && piece < 8 * kBytes, "the offset is at most 15 for 16-bit types and 31 for 32-bit types");
  ascemu::record_register_op(ASCEMU_MASK_OP(MaskFromBits, kBytes, 0, piece), 0, &dst, &src, nullptr, nullptr);
}

ASCEMU_REG void Move(MaskReg& dst, const MaskReg& src) { dst = src; }
ASCEMU_REG void MaskMov(MaskReg& dst, const MaskReg& src) { dst = src; }
ASCEMU_MASK_UNARY(Move, MaskMove)
ASCEMU_MASK_UNARY(MaskMov, MaskMove)
ASCEMU_MASK_UNARY(Not, MaskNot)
ASCEMU_MASK_UNARY(MaskNot, MaskNot)
ASCEMU_MASK_BINARY(And, MaskAnd)
ASCEMU_MASK_BINARY(MaskAnd, MaskAnd)
ASCEMU_MASK_BINARY(Or, MaskOr)
ASCEMU_MASK_BINARY(MaskOr, MaskOr)
ASCEMU_MASK_BINARY(Xor, MaskXor)
ASCEMU_MASK_BINARY(MaskXor, MaskXor)
ASCEMU_MASK_BINARY(Select, MaskSelect)
ASCEMU_MASK_BINARY(MaskSel, MaskSelect)
ASCEMU_MASK_WEAVE(Interleave, MaskInterleave)
ASCEMU_MASK_WEAVE(MaskInterleave, MaskInterleave)
ASCEMU_MASK_WEAVE(DeInterleave, MaskDeInterleave)
ASCEMU_MASK_WEAVE(MaskDeInterleave, MaskDeInterleave)
ASCEMU_MASK_HALVES(Pack, MaskPack)
ASCEMU_MASK_HALVES(MaskPack, MaskPack)
ASCEMU_MASK_HALVES(UnPack, MaskUnPack)
ASCEMU_MASK_HALVES(MaskUnPack, MaskUnPack)

}  // namespace AscendC::Reg

#undef ASCEMU_MASK_UNARY
#undef ASCEMU_MASK_BINARY
#undef ASCEMU_MASK_WEAVE
#undef ASCEMU_MASK_HALVES
