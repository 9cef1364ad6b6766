#pragma once

#include "isa/kernel/tensor.h"
#include "isa/kernel/vector/mask.h"
#include "isa/model/insn/vector/lanewise.h"

// How lane-wise calls become instructions. The types are values here, so that a kernel instantiates little.

namespace ascemu::shim {

template <class T>
inline constexpr DType kLaneType = kDType<AscendC::PrimT<T>>;

// The type of a scalar operand, which takes no part in deducing T.
template <class T>
using ScalarOf = std::common_type_t<AscendC::PrimT<T>>;

template <class T>
uint64_t scalar_bits(const T& value) {
  return to_bits(value);
}

inline void vector_barrier() {
  if (!kNoVector) order_pipes(Pipe::V, Pipe::V);
}

inline Strided dst_of(const Ref& at, const AscendC::BinaryRepeatParams& params) {
  return {at, params.dstBlkStride, params.dstRepStride};
}
inline Strided src0_of(const Ref& at, const AscendC::BinaryRepeatParams& params) {
  return {at, params.src0BlkStride, params.src0RepStride};
}
inline Strided src1_of(const Ref& at, const AscendC::BinaryRepeatParams& params) {
  return {at, params.src1BlkStride, params.src1RepStride};
}

// Adjacent elements, in an instruction whose operands all have this type.
constexpr Strided dense_lanes(const Ref& at, DType type) { return dense(at, type, lanes_per_repeat(type)); }

// An instruction, less its mask and its tensors.
struct LaneCall {
  LaneOp op;
  DType dst_type;
  DType src_type;
  uint64_t scalar = 0;
  CastMode cast_mode = CastMode::None;
  bool keeps_subnormals = false;

  // Inlined into each API function, where the operation and the types are constants.
  [[gnu::always_inline]] LaneWise instruction(const LaneMask& mask, const Strided& dst, const Strided& src0,
                                              const Strided& src1) const {
    LaneWise insn{op, dst_type, src_type, cast_mode, saturating(dst_type), mask, dst, src0, src1, scalar};
    if constexpr (kIs3510) {
      insn.keeps_subnormals = keeps_subnormals;
      insn.ctrl_modes = get_register(Register::Ctrl) >> LaneWise::kCtrlModesShift;
    } else if (kIs2201 && op == LaneOp::Cast) {
      insn.ctrl_modes |= (get_register(Register::Ctrl) & kCtrlWrapCasts) >> LaneWise::kCtrlModesShift;
    }
    return insn;
  }

  [[gnu::always_inline]] void strided(const LaneMask& mask, const Strided& dst, const Strided& src0 = {},
                                      const Strided& src1 = {}) const {
    issue_vector(instruction(mask, dst, src0, src1));
  }
  [[gnu::always_inline]] void dense(const LaneMask& mask, const Ref& dst, const Ref& src0 = {},
                                    const Ref& src1 = {}) const {
    const uint32_t lanes = lanes_per_repeat(dst_type, src_type);
    strided(mask, ascemu::dense(dst, dst_type, lanes), ascemu::dense(src0, src_type, lanes),
            ascemu::dense(src1, src_type, lanes));
  }
  [[gnu::always_inline]] void unary(const LaneMask& mask, const Ref& dst, const Ref& src,
                                    const AscendC::UnaryRepeatParams& params) const {
    strided(mask, {dst, params.dstBlkStride, params.dstRepStride}, {src, params.srcBlkStride, params.srcRepStride});
  }
  [[gnu::always_inline]] void binary(const LaneMask& mask, const Ref& dst, const Ref& src0, const Ref& src1,
                                     const AscendC::BinaryRepeatParams& params) const {
    strided(mask, dst_of(dst, params), src0_of(src0, params), src1_of(src1, params));
  }
};

inline uint64_t dequant_scale() {
  const auto scale = static_cast<uint16_t>(get_register(Register::DeqScale));
  if (scale == 0 && !kNoVector) {
    warn(FindingKind::BadOperand, "call SetDeqScale(half(1)) first",
         "int32_t becomes half through the scale of SetDeqScale, which is 0 or was never set");
  }
  return scale;
}

template <class T, class U = T>
LaneCall lane_call(LaneOp op, uint64_t scalar = 0) {
  // Before dav-3510, And and Or take a 32-bit tensor as one of 16 bits, and count its elements as such.
  if (!kIs3510 && bits_of(kLaneType<T>) == 32 && (op == LaneOp::And || op == LaneOp::Or))
    return {op, DType::U16, DType::U16};
  const bool scaled = op == LaneOp::Dequantize || op == LaneOp::AddDeqRelu;
  return {op, kLaneType<T>, kLaneType<U>, scaled ? dequant_scale() : scalar};
}

}  // namespace ascemu::shim
