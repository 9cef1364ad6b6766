#pragma once

#include "isa/kernel/vector/lower_lanes.h"
#include "isa/model/insn/vector/clobber.h"
#include "isa/model/insn/vector/compare.h"
#include "isa/model/insn/vector/spr.h"

namespace AscendC {

enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };
enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };

}  // namespace AscendC

namespace ascemu::shim {

inline Relation relation_of(AscendC::CMPMODE mode) {
  if (index_of(mode) >= kEnumSize<Relation>) unsupported("this CMPMODE");
  return static_cast<Relation>(mode);
}

// Before dav-3510, the count form of a comparison works in whole repeats, and leaves the mask registers alone.
inline LaneMask whole_repeats(uint32_t count, DType type) {
  const uint32_t left_out = kIs3510 ? 0 : count % lanes_per_repeat(type);
  if (left_out != 0 && !kNoVector) {
    warn(FindingKind::Misaligned, "round the count up to a multiple of 256 bytes",
         "a comparison takes whole repeats of %u elements, so the last %u of these %u are not compared",
         lanes_per_repeat(type), left_out, count);
  }
  return LaneMask::counted(count - left_out);
}

// Before dav-3510, a comparison into a tensor ignores the mask.
template <bool isSetMask>
LaneMask compared_lanes(const MaskArgument& mask, uint8_t repeat) {
  return kIs3510 ? repeated_mask<isSetMask>(mask, repeat) : LaneMask::all(repeat);
}

// Auto sync covers the register when it covers the call's tensors.
inline Ref compare_mask_beside(const Ref& tensor) {
  Ref mask = spr::kCompareMask;
  mask.auto_sync = tensor.auto_sync;
  return mask;
}

// vsel as the hardware has it, with one input in the compare mask register. `second` is src1, or in the scalar mode
// the selection bits.
inline void select_by_register(AscendC::SELMODE mode, DType type, int32_t repeat, const Strided& dst,
                               const Strided& src0, const Strided& second) {
  using AscendC::SELMODE;
  const LaneMask mask = current_mask(repeat);
  const Ref held = compare_mask_beside(dst.at);
  if (mode == SELMODE::VSEL_TENSOR_SCALAR_MODE) {
    return issue_vector(
        LaneSelect{type, SelectBits::Consecutive, SelectOther::Stored, mask, second.at, dst, src0, {held}});
  }
  const SelectBits bits = mode == SELMODE::VSEL_CMPMASK_SPR ? SelectBits::Repeated : SelectBits::Indirect;
  issue_vector(LaneSelect{type, bits, SelectOther::Tensor, mask, held, dst, src0, second});
}

// Before dav-3510 the vendor's library passes that input through the first block of its scratch area in UB.
[[gnu::noinline]] inline void overwrite_ub_scratch() {
  warn(FindingKind::OutOfBounds, "leave the last 8 KiB of UB free, or keep nothing there across a Select",
       "Select overwrites UB bytes %u..%u, which are reserved for the library and lie in one of the kernel's buffers",
       kTarget.ub_scratch_offset, kTarget.ub_scratch_offset + kBlockBytes);
  vector_barrier();
  issue(Clobber{raw_ref(Space::UB, kTarget.ub_scratch_offset), kBlockBytes});
}

inline void use_ub_scratch() {
  if (kOnVector && !kIs3510 && this_block().buffer_in_ub_scratch) overwrite_ub_scratch();
}

// The vendor's library loads the register before either of these, and kernels rely on the barrier that follows.
inline void select_scalar(DType type, const LaneMask& mask, const Ref& bits, const Strided& dst, const Strided& src0,
                          uint64_t scalar) {
  use_ub_scratch();
  vector_barrier();
  issue_vector(LaneSelect{type, SelectBits::Consecutive, SelectOther::Scalar, mask, bits, dst, src0, {}, scalar});
}

inline void select_tensors(AscendC::SELMODE mode, DType type, const LaneMask& mask, const Ref& bits, const Strided& dst,
                           const Strided& src0, const Strided& src1) {
  using AscendC::SELMODE;
  if (mode == SELMODE::VSEL_TENSOR_SCALAR_MODE && kIs3510) {
    return issue_vector(LaneSelect{type, SelectBits::Consecutive, SelectOther::Stored, mask, bits, dst, src0, src1});
  }
  if (mode == SELMODE::VSEL_TENSOR_SCALAR_MODE && !kNoVector) {
    report_error(FindingKind::BadOperand, "pass a scalar as src1, or use VSEL_TENSOR_TENSOR_MODE",
                 "Select was given VSEL_TENSOR_SCALAR_MODE, but src1 is a tensor");
  }
  const SelectBits selection = mode == SELMODE::VSEL_CMPMASK_SPR ? SelectBits::Repeated : SelectBits::Consecutive;
  if (mode != SELMODE::VSEL_CMPMASK_SPR) use_ub_scratch();
  vector_barrier();
  issue_vector(LaneSelect{type, selection, SelectOther::Tensor, mask, bits, dst, src0, src1});
}

}  // namespace ascemu::shim

namespace AscendC {

template <class T, class U>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE cmpMode,
             uint32_t count) {
  using namespace ascemu::shim;
  issue_vector(ascemu::LaneCompare{relation_of(cmpMode), kLaneType<T>, whole_repeats(count, kLaneType<T>), dst.ref(),
                                   dense_lanes(src0.ref(), kLaneType<T>), dense_lanes(src1.ref(), kLaneType<T>)});
}

template <class T, class U, bool isSetMask = true>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE cmpMode,
             ascemu::shim::MaskArgument mask, uint8_t repeatTime, const BinaryRepeatParams& params) {
  using namespace ascemu::shim;
  issue_vector(ascemu::LaneCompare{relation_of(cmpMode), kLaneType<T>, compared_lanes<isSetMask>(mask, repeatTime),
                                   dst.ref(), src0_of(src0.ref(), params), src1_of(src1.ref(), params)});
}

template <class T, bool isSetMask = true>
void Compare(const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE cmpMode, ascemu::shim::MaskArgument mask,
             const BinaryRepeatParams& params) {
  using namespace ascemu::shim;
  issue_vector(ascemu::LaneCompare{relation_of(cmpMode), kLaneType<T>, repeated_mask<isSetMask>(mask, 1),
                                   compare_mask_beside(src0.ref()), src0_of(src0.ref(), params),
                                   src1_of(src1.ref(), params)});
}

template <class T, class U>
void Compares(const LocalTensor<U>& dst, const LocalTensor<T>& src0, ascemu::shim::ScalarOf<T> scalar, CMPMODE cmpMode,
              uint32_t count) {
  using namespace ascemu::shim;
  issue_vector(ascemu::LaneCompare{relation_of(cmpMode),
                                   kLaneType<T>,
                                   whole_repeats(count, kLaneType<T>),
                                   dst.ref(),
                                   dense_lanes(src0.ref(), kLaneType<T>),
                                   {},
                                   true,
                                   scalar_bits(scalar)});
}

template <class T, class U, bool isSetMask = true>
void Compares(const LocalTensor<U>& dst, const LocalTensor<T>& src0, ascemu::shim::ScalarOf<T> scalar, CMPMODE cmpMode,
              ascemu::shim::MaskArgument mask, uint8_t repeatTime, const UnaryRepeatParams& params) {
  using namespace ascemu::shim;
  issue_vector(ascemu::LaneCompare{relation_of(cmpMode),
                                   kLaneType<T>,
                                   compared_lanes<isSetMask>(mask, repeatTime),
                                   dst.ref(),
                                   {src0.ref(), params.srcBlkStride, params.srcRepStride},
                                   {},
                                   true,
                                   scalar_bits(scalar)});
}

template <class T, class U>
void CompareScalar(const LocalTensor<U>& dst, const LocalTensor<T>& src0, ascemu::shim::ScalarOf<T> scalar,
                   CMPMODE cmpMode, uint32_t count) {
  Compares(dst, src0, scalar, cmpMode, count);
}

template <class T, class U, bool isSetMask = true>
void CompareScalar(const LocalTensor<U>& dst, const LocalTensor<T>& src0, ascemu::shim::ScalarOf<T> scalar,
                   CMPMODE cmpMode, ascemu::shim::MaskArgument mask, uint8_t repeatTime,
                   const UnaryRepeatParams& params) {
  Compares<T, U, isSetMask>(dst, src0, scalar, cmpMode, mask, repeatTime, params);
}

template <class T>
void GetCmpMask(const LocalTensor<T>& dst) {
  ascemu::shim::issue_vector(ascemu::MoveCompareMask{dst.ref(), ascemu::shim::compare_mask_beside(dst.ref())});
}

template <class T>
void SetCmpMask(const LocalTensor<T>& src) {
  ascemu::shim::issue_vector(ascemu::MoveCompareMask{ascemu::shim::compare_mask_beside(src.ref()), src.ref()});
}

template <class T, class U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0,
            const LocalTensor<T>& src1, SELMODE selMode, uint32_t count) {
  using namespace ascemu::shim;
  select_tensors(selMode, kLaneType<T>, counted_mask(count), selMask.ref(), dense_lanes(dst.ref(), kLaneType<T>),
                 dense_lanes(src0.ref(), kLaneType<T>), dense_lanes(src1.ref(), kLaneType<T>));
  vector_barrier();
}

// These forms set their mask whatever isSetMask says.
template <class T, class U, bool isSetMask = true>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0,
            const LocalTensor<T>& src1, SELMODE selMode, ascemu::shim::MaskArgument mask, uint8_t repeatTime,
            const BinaryRepeatParams& params) {
  using namespace ascemu::shim;
  select_tensors(selMode, kLaneType<T>, repeated_mask(mask, repeatTime), selMask.ref(), dst_of(dst.ref(), params),
                 src0_of(src0.ref(), params), src1_of(src1.ref(), params));
}

template <class T, class U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0,
            ascemu::shim::ScalarOf<T> src1, SELMODE /*selMode*/, uint32_t count) {
  using namespace ascemu::shim;
  select_scalar(kLaneType<T>, counted_mask(count), selMask.ref(), dense_lanes(dst.ref(), kLaneType<T>),
                dense_lanes(src0.ref(), kLaneType<T>), scalar_bits(src1));
}

template <class T, class U, bool isSetMask = true>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0,
            ascemu::shim::ScalarOf<T> src1, SELMODE /*selMode*/, ascemu::shim::MaskArgument mask, uint8_t repeatTime,
            const BinaryRepeatParams& params) {
  using namespace ascemu::shim;
  select_scalar(kLaneType<T>, repeated_mask(mask, repeatTime), selMask.ref(), dst_of(dst.ref(), params),
                src0_of(src0.ref(), params), scalar_bits(src1));
}

template <class T, SELMODE selMode>
void Select(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, uint8_t repeatTime,
            const BinaryRepeatParams& params) {
  using namespace ascemu::shim;
  select_by_register(selMode, kLaneType<T>, repeatTime, dst_of(dst.ref(), params), src0_of(src0.ref(), params),
                     src1_of(src1.ref(), params));
}

template <class T, class U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0, uint8_t repeatTime,
            const BinaryRepeatParams& params) {
  using namespace ascemu::shim;
  select_by_register(SELMODE::VSEL_TENSOR_SCALAR_MODE, kLaneType<T>, repeatTime, dst_of(dst.ref(), params),
                     src0_of(src0.ref(), params), {selMask.ref()});
}

}  // namespace AscendC
