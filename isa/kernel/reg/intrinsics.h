#pragma once

#include "isa/kernel/reg/mask.h"
#include "isa/kernel/reg/reorder.h"
#include "isa/kernel/reg/unaligned.h"

// The compiler's own names for the commonest register instructions, which kernels mix with the API.

using vector_u8 = ascemu::shim::VectorRegister<uint8_t>;
using vector_s8 = ascemu::shim::VectorRegister<int8_t>;
using vector_u16 = ascemu::shim::VectorRegister<uint16_t>;
using vector_s16 = ascemu::shim::VectorRegister<int16_t>;
using vector_u32 = ascemu::shim::VectorRegister<uint32_t>;
using vector_s32 = ascemu::shim::VectorRegister<int32_t>;
using vector_f16 = ascemu::shim::VectorRegister<half>;
using vector_bf16 = ascemu::shim::VectorRegister<bfloat16_t>;
using vector_f32 = ascemu::shim::VectorRegister<float>;

namespace ascemu::shim {

template <auto kValue>
struct Choice {
  static constexpr auto value = kValue;
};
template <auto kEarlier, auto kLater>
struct BarrierChoice {};
using Zeroing = Choice<AscendC::Reg::MaskMergeMode::ZEROING>;
using PostUpdate = Choice<AscendC::Reg::PostLiteral::POST_MODE_UPDATE>;

// A register is its address, so either kind of variable can stand for the other.
template <class Variable>
ASCEMU_REG auto& as_tensor(Variable& variable) {
  return reinterpret_cast<AscendC::Reg::RegTensor<typename Variable::ActualT>&>(variable);
}

}  // namespace ascemu::shim

#define ASCEMU_CHOICE(name, value) inline constexpr ascemu::shim::Choice<AscendC::Reg::value> name{};
ASCEMU_CHOICE(MODE_ZEROING, MaskMergeMode::ZEROING)
ASCEMU_CHOICE(MODE_MERGING, MaskMergeMode::MERGING)
ASCEMU_CHOICE(POST_UPDATE, PostLiteral::POST_MODE_UPDATE)
ASCEMU_CHOICE(PAT_ALL, MaskPattern::ALL)
ASCEMU_CHOICE(PAT_VL1, MaskPattern::VL1)
ASCEMU_CHOICE(PAT_VL8, MaskPattern::VL8)
ASCEMU_CHOICE(PAT_VL16, MaskPattern::VL16)
ASCEMU_CHOICE(PAT_VL32, MaskPattern::VL32)
ASCEMU_CHOICE(PAT_VL64, MaskPattern::VL64)
ASCEMU_CHOICE(PAT_ALLF, MaskPattern::ALLF)
ASCEMU_CHOICE(NORM, LoadDist::DIST_NORM)
ASCEMU_CHOICE(BRC_B16, LoadDist::DIST_BRC_B16)
ASCEMU_CHOICE(BRC_B32, LoadDist::DIST_BRC_B32)
ASCEMU_CHOICE(UNPK_B8, LoadDist::DIST_UNPACK_B8)
ASCEMU_CHOICE(UNPK_B16, LoadDist::DIST_UNPACK_B16)
ASCEMU_CHOICE(NORM_B8, StoreDist::DIST_NORM_B8)
ASCEMU_CHOICE(NORM_B16, StoreDist::DIST_NORM_B16)
ASCEMU_CHOICE(NORM_B32, StoreDist::DIST_NORM_B32)
ASCEMU_CHOICE(ONEPT_B16, StoreDist::DIST_FIRST_ELEMENT_B16)
ASCEMU_CHOICE(ONEPT_B32, StoreDist::DIST_FIRST_ELEMENT_B32)
ASCEMU_CHOICE(PK_B16, StoreDist::DIST_PACK_B16)
ASCEMU_CHOICE(PK_B32, StoreDist::DIST_PACK_B32)
#undef ASCEMU_CHOICE

#define ASCEMU_BARRIER(name, earlier, later) \
  inline constexpr ascemu::shim::BarrierChoice<AscendC::Reg::MemType::earlier, AscendC::Reg::MemType::later> name{};
ASCEMU_BARRIER(VST_VLD, VEC_STORE, VEC_LOAD)
ASCEMU_BARRIER(VLD_VST, VEC_LOAD, VEC_STORE)
ASCEMU_BARRIER(VST_VST, VEC_STORE, VEC_STORE)
ASCEMU_BARRIER(VV_ALL, VEC_ALL, VEC_ALL)
#undef ASCEMU_BARRIER

template <auto kEarlier, auto kLater>
ASCEMU_REG void mem_bar(ascemu::shim::BarrierChoice<kEarlier, kLater>) {
  AscendC::Reg::LocalMemBar<kEarlier, kLater>();
}

#define ASCEMU_MASK_INTRINSICS(bits)                                                  \
  template <auto kPattern>                                                            \
  ASCEMU_REG vector_bool pset_b##bits(ascemu::shim::Choice<kPattern>) {               \
    return AscendC::Reg::CreateMask<uint##bits##_t, kPattern>();                      \
  }                                                                                   \
  ASCEMU_REG vector_bool plt_b##bits(uint32_t& remaining, ascemu::shim::PostUpdate) { \
    return AscendC::Reg::UpdateMask<uint##bits##_t>(remaining);                       \
  }
ASCEMU_MASK_INTRINSICS(8)
ASCEMU_MASK_INTRINSICS(16)
ASCEMU_MASK_INTRINSICS(32)
#undef ASCEMU_MASK_INTRINSICS

template <class V, class T, auto kDist>
ASCEMU_REG ascemu::shim::IfRegTensor<V> vlds(V& dst, T*& src, int32_t offset, ascemu::shim::Choice<kDist>,
                                             ascemu::shim::PostUpdate) {
  AscendC::Reg::LoadAlign<T, ascemu::shim::PostUpdate::value, kDist>(ascemu::shim::as_tensor(dst), src, offset);
}
template <class V, class T, auto kDist>
ASCEMU_REG ascemu::shim::IfRegTensor<V> vlds(V& dst, T* src, int32_t offset, ascemu::shim::Choice<kDist>) {
  AscendC::Reg::LoadAlign<T, kDist>(ascemu::shim::as_tensor(dst), src + offset);
}
template <class V, class T, auto kDist>
ASCEMU_REG ascemu::shim::IfRegTensor<V> vsts(V& src, T*& dst, int32_t offset, ascemu::shim::Choice<kDist>,
                                             const vector_bool& mask, ascemu::shim::PostUpdate) {
  AscendC::Reg::StoreAlign<T, ascemu::shim::PostUpdate::value, kDist>(dst, ascemu::shim::as_tensor(src), offset, mask);
}
template <class V, class T, auto kDist>
ASCEMU_REG ascemu::shim::IfRegTensor<V> vsts(V& src, T* dst, int32_t offset, ascemu::shim::Choice<kDist>,
                                             const vector_bool& mask) {
  AscendC::Reg::StoreAlign<T, kDist>(dst + offset, ascemu::shim::as_tensor(src), mask);
}

template <class V, class Scalar>
ASCEMU_REG ascemu::shim::IfRegTensor<V> vbr(V& dst, Scalar scalar) {
  AscendC::Reg::Duplicate(ascemu::shim::as_tensor(dst), scalar);
}
template <class V, class Scalar, class Mode = ascemu::shim::Zeroing>
ASCEMU_REG ascemu::shim::IfRegTensor<V> vdup(V& dst, Scalar scalar, const vector_bool& mask, Mode = {}) {
  AscendC::Reg::Duplicate<typename V::ActualT, Mode::value>(ascemu::shim::as_tensor(dst), scalar, mask);
}

// The tensor API has intrinsics of the same names, which take pointers.
#define ASCEMU_UNARY_INTRINSIC(name, Api)                                                                           \
  template <class V, class W, class Mode = ascemu::shim::Zeroing>                                                   \
  ASCEMU_REG ascemu::shim::IfRegTensor<V> name(V& dst, W& src, const vector_bool& mask, Mode = {}) {                \
    AscendC::Reg::Api<typename V::ActualT, Mode::value>(ascemu::shim::as_tensor(dst), ascemu::shim::as_tensor(src), \
                                                        mask);                                                      \
  }
#define ASCEMU_BINARY_INTRINSIC(name, Api)                                                                           \
  template <class V, class W, class X, class Mode = ascemu::shim::Zeroing>                                           \
  ASCEMU_REG ascemu::shim::IfRegTensor<V> name(V& dst, W& src0, X& src1, const vector_bool& mask, Mode = {}) {       \
    AscendC::Reg::Api<typename V::ActualT, Mode::value>(ascemu::shim::as_tensor(dst), ascemu::shim::as_tensor(src0), \
                                                        ascemu::shim::as_tensor(src1), mask);                        \
  }
#define ASCEMU_SCALAR_INTRINSIC(name, Api)                                                                          \
  template <class V, class W, class Scalar, class Mode = ascemu::shim::Zeroing>                                     \
  ASCEMU_REG ascemu::shim::IfRegTensor<V> name(V& dst, W& src, Scalar scalar, const vector_bool& mask, Mode = {}) { \
    AscendC::Reg::Api<typename V::ActualT, Scalar, Mode::value>(ascemu::shim::as_tensor(dst),                       \
                                                                ascemu::shim::as_tensor(src), scalar, mask);        \
  }
ASCEMU_UNARY_INTRINSIC(vabs, Abs)
ASCEMU_UNARY_INTRINSIC(vneg, Neg)
ASCEMU_UNARY_INTRINSIC(vnot, Not)
ASCEMU_UNARY_INTRINSIC(vrelu, Relu)
ASCEMU_UNARY_INTRINSIC(vexp, Exp)
ASCEMU_UNARY_INTRINSIC(vln, Ln)
ASCEMU_UNARY_INTRINSIC(vsqrt, Sqrt)
ASCEMU_UNARY_INTRINSIC(vcmax, ReduceMax)
ASCEMU_UNARY_INTRINSIC(vcmin, ReduceMin)
ASCEMU_BINARY_INTRINSIC(vadd, Add)
ASCEMU_BINARY_INTRINSIC(vsub, Sub)
ASCEMU_BINARY_INTRINSIC(vmul, Mul)
ASCEMU_BINARY_INTRINSIC(vdiv, Div)
ASCEMU_BINARY_INTRINSIC(vmax, Max)
ASCEMU_BINARY_INTRINSIC(vmin, Min)
ASCEMU_BINARY_INTRINSIC(vand, And)
ASCEMU_BINARY_INTRINSIC(vor, Or)
ASCEMU_BINARY_INTRINSIC(vxor, Xor)
ASCEMU_BINARY_INTRINSIC(vmula, MulAddDst)
ASCEMU_SCALAR_INTRINSIC(vadds, Adds)
ASCEMU_SCALAR_INTRINSIC(vmuls, Muls)
ASCEMU_SCALAR_INTRINSIC(vmaxs, Maxs)
ASCEMU_SCALAR_INTRINSIC(vmins, Mins)
ASCEMU_SCALAR_INTRINSIC(vshls, ShiftLefts)
ASCEMU_SCALAR_INTRINSIC(vshrs, ShiftRights)
#undef ASCEMU_UNARY_INTRINSIC
#undef ASCEMU_BINARY_INTRINSIC
#undef ASCEMU_SCALAR_INTRINSIC

template <class V, class W>
ASCEMU_REG ascemu::shim::IfRegTensor<V> vcadd(V& dst, W& src, const vector_bool& mask, ascemu::shim::Zeroing = {}) {
  AscendC::Reg::ReduceSum(ascemu::shim::as_tensor(dst), ascemu::shim::as_tensor(src), mask);
}
