#pragma once

#include "isa/kernel/reg/mask.h"
#include "isa/kernel/reg/memory_intrinsics.h"
#include "isa/kernel/reg/reorder.h"

// The compiler's own names for the register instructions. The intrinsics on UB have many of the same names, and take
// pointers.

#define ASCEMU_MASK_INTRINSICS(bits)                                                                                 \
  template <class Pattern>                                                                                           \
  ASCEMU_REG vector_bool pset_b##bits(Pattern) {                                                                     \
    return AscendC::Reg::CreateMask<uint##bits##_t, Pattern::value>();                                               \
  }                                                                                                                  \
  template <class Pattern>                                                                                           \
  ASCEMU_REG vector_bool pge_b##bits(Pattern pattern) {                                                              \
    return pset_b##bits(pattern);                                                                                    \
  }                                                                                                                  \
  ASCEMU_REG vector_bool plt_b##bits(uint32_t& remaining, ascemu::shim::PostUpdate) {                                \
    return AscendC::Reg::UpdateMask<uint##bits##_t>(remaining);                                                      \
  }                                                                                                                  \
  ASCEMU_REG void pintlv_b##bits(vector_bool& low, vector_bool& high, const vector_bool& a, const vector_bool& b) {  \
    AscendC::Reg::Interleave<uint##bits##_t>(low, high, a, b);                                                       \
  }                                                                                                                  \
  ASCEMU_REG void pdintlv_b##bits(vector_bool& even, vector_bool& odd, const vector_bool& a, const vector_bool& b) { \
    AscendC::Reg::DeInterleave<uint##bits##_t>(even, odd, a, b);                                                     \
  }
ASCEMU_MASK_INTRINSICS(8)
ASCEMU_MASK_INTRINSICS(16)
ASCEMU_MASK_INTRINSICS(32)
#undef ASCEMU_MASK_INTRINSICS

#define ASCEMU_ON_MASKS(name, Api)                                \
  template <class... Masks>                                       \
  ASCEMU_REG void name(vector_bool& dst, const Masks&... masks) { \
    AscendC::Reg::Api(dst, masks...);                             \
  }
ASCEMU_ON_MASKS(pmov, MaskMov)
ASCEMU_ON_MASKS(pnot, MaskNot)
ASCEMU_ON_MASKS(pand, MaskAnd)
ASCEMU_ON_MASKS(por, MaskOr)
ASCEMU_ON_MASKS(pxor, MaskXor)
ASCEMU_ON_MASKS(psel, MaskSel)
#undef ASCEMU_ON_MASKS

ASCEMU_REG vector_bool movp_b16() { return AscendC::Reg::MoveMask<uint16_t>(); }
ASCEMU_REG vector_bool movp_b32() { return AscendC::Reg::MoveMask<uint32_t>(); }
template <class Part>
ASCEMU_REG void ppack(vector_bool& dst, const vector_bool& src, Part) {
  AscendC::Reg::MaskPack<Part::value>(dst, src);
}
template <class Part>
ASCEMU_REG void punpack(vector_bool& dst, const vector_bool& src, Part) {
  AscendC::Reg::MaskUnPack<Part::value>(dst, src);
}

// `Lanes` says how the operands are read: as the destination's type, or as bits of its width.
#define ASCEMU_NUMBERS ascemu::shim::LaneOf<V>
#define ASCEMU_BITS ascemu::shim::BitsOf<ascemu::shim::LaneOf<V>>
#define ASCEMU_AS(Lanes, variable) ascemu::shim::as_register<Lanes>(variable)
#define ASCEMU_OWN(variable) ascemu::shim::as_tensor(variable)
#define ASCEMU_INTRINSIC ASCEMU_REG ascemu::shim::IfRegister<V>

#define ASCEMU_UNARY(name, Api, Lanes)                                                         \
  template <class V, class W, class Mode = ascemu::shim::Zeroing>                              \
  ASCEMU_INTRINSIC name(V& dst, const W& src, const vector_bool& mask, Mode = {}) {            \
    AscendC::Reg::Api<Lanes, Mode::value>(ASCEMU_AS(Lanes, dst), ASCEMU_AS(Lanes, src), mask); \
  }
#define ASCEMU_BINARY(name, Api, Lanes)                                                                           \
  template <class V, class W, class X, class Mode = ascemu::shim::Zeroing>                                        \
  ASCEMU_INTRINSIC name(V& dst, const W& a, const X& b, const vector_bool& mask, Mode = {}) {                     \
    AscendC::Reg::Api<Lanes, Mode::value>(ASCEMU_AS(Lanes, dst), ASCEMU_AS(Lanes, a), ASCEMU_AS(Lanes, b), mask); \
  }
#define ASCEMU_WITH_SCALAR(name, Api)                                                                               \
  template <class V, class W, class Scalar, class Mode = ascemu::shim::Zeroing>                                     \
  ASCEMU_INTRINSIC name(V& dst, const W& src, Scalar scalar, const vector_bool& mask, Mode = {}) {                  \
    AscendC::Reg::Api<ASCEMU_NUMBERS, Scalar, Mode::value>(ASCEMU_OWN(dst), ASCEMU_AS(ASCEMU_NUMBERS, src), scalar, \
                                                           mask);                                                   \
  }
#define ASCEMU_SHIFT(name, Api)                                                                           \
  template <class V, class W, class X, class Mode = ascemu::shim::Zeroing>                                \
  ASCEMU_INTRINSIC name(V& dst, const W& src, const X& counts, const vector_bool& mask, Mode = {}) {      \
    AscendC::Reg::Api<ASCEMU_NUMBERS, void, Mode::value>(ASCEMU_OWN(dst), ASCEMU_AS(ASCEMU_NUMBERS, src), \
                                                         ASCEMU_OWN(counts), mask);                       \
  }
#define ASCEMU_REDUCTION(name, Type, Group)                                                                      \
  template <class V, class W>                                                                                    \
  ASCEMU_INTRINSIC name(V& dst, const W& src, const vector_bool& mask, ascemu::shim::Zeroing = {}) {             \
    ascemu::shim::reduce_register<AscendC::ReduceType::Type, ascemu::ReduceGroup::Group>(ASCEMU_OWN(dst),        \
                                                                                         ASCEMU_OWN(src), mask); \
  }
#define ASCEMU_COMPARISON(suffix, Mode)                                                                             \
  template <class V, class W>                                                                                       \
  ASCEMU_INTRINSIC vcmp_##suffix(vector_bool& dst, const V& a, const W& b, const vector_bool& mask) {               \
    AscendC::Reg::Compare<ASCEMU_NUMBERS, AscendC::CMPMODE::Mode>(dst, ASCEMU_OWN(a), ASCEMU_AS(ASCEMU_NUMBERS, b), \
                                                                  mask);                                            \
  }                                                                                                                 \
  template <class V, class Scalar>                                                                                  \
  ASCEMU_INTRINSIC vcmps_##suffix(vector_bool& dst, const V& src, Scalar scalar, const vector_bool& mask) {         \
    AscendC::Reg::Compares<ASCEMU_NUMBERS, AscendC::CMPMODE::Mode>(dst, ASCEMU_OWN(src), scalar, mask);             \
  }
// The masks are the carry that comes in, if there is one, and the active lanes.
#define ASCEMU_CARRYING(name, Api)                                                                                   \
  template <class V, class W, class X, class... Masks>                                                               \
  ASCEMU_INTRINSIC name(vector_bool& carry, V& dst, const W& a, const X& b, const Masks&... masks) {                 \
    AscendC::Reg::Api(carry, ASCEMU_OWN(dst), ASCEMU_AS(ASCEMU_NUMBERS, a), ASCEMU_AS(ASCEMU_NUMBERS, b), masks...); \
  }
#define ASCEMU_TWO_RESULTS(name, Api, Lanes)                                                                    \
  template <class V, class W, class X, class Y, class... Mask>                                                  \
  ASCEMU_INTRINSIC name(V& dst0, W& dst1, const X& a, const Y& b, const Mask&... mask) {                        \
    AscendC::Reg::Api(ASCEMU_AS(Lanes, dst0), ASCEMU_AS(Lanes, dst1), ASCEMU_AS(Lanes, a), ASCEMU_AS(Lanes, b), \
                      mask...);                                                                                 \
  }
#define ASCEMU_HALVES(name, Api)                                                  \
  template <class V, class W, class Part>                                         \
  ASCEMU_INTRINSIC name(V& dst, const W& src, Part, ascemu::shim::Zeroing = {}) { \
    AscendC::Reg::Api<void, void, Part::value>(ASCEMU_OWN(dst), ASCEMU_OWN(src)); \
  }
#define ASCEMU_HISTOGRAM(name, Type)                                                                             \
  template <class V, class W, class Bin>                                                                         \
  ASCEMU_INTRINSIC name(V& dst, const W& src, const vector_bool& mask, Bin) {                                    \
    AscendC::Reg::Histograms<void, void, Bin::value, AscendC::Reg::HistogramsType::Type>(ASCEMU_OWN(dst),        \
                                                                                         ASCEMU_OWN(src), mask); \
  }

ASCEMU_UNARY(vabs, Abs, ASCEMU_NUMBERS)
ASCEMU_UNARY(vneg, Neg, ASCEMU_NUMBERS)
ASCEMU_UNARY(vrelu, Relu, ASCEMU_NUMBERS)
ASCEMU_UNARY(vexp, Exp, ASCEMU_NUMBERS)
ASCEMU_UNARY(vln, Ln, ASCEMU_NUMBERS)
ASCEMU_UNARY(vsqrt, Sqrt, ASCEMU_NUMBERS)
ASCEMU_UNARY(vnot, Not, ASCEMU_BITS)
ASCEMU_BINARY(vadd, Add, ASCEMU_NUMBERS)
ASCEMU_BINARY(vsub, Sub, ASCEMU_NUMBERS)
ASCEMU_BINARY(vmul, Mul, ASCEMU_NUMBERS)
ASCEMU_BINARY(vdiv, Div, ASCEMU_NUMBERS)
ASCEMU_BINARY(vmax, Max, ASCEMU_NUMBERS)
ASCEMU_BINARY(vmin, Min, ASCEMU_NUMBERS)
ASCEMU_BINARY(vmula, MulAddDst, ASCEMU_NUMBERS)
ASCEMU_BINARY(vmadd, MulDstAdd, ASCEMU_NUMBERS)
ASCEMU_BINARY(vprelu, Prelu, ASCEMU_NUMBERS)
ASCEMU_BINARY(vabsdif, AbsSub, ASCEMU_NUMBERS)
ASCEMU_BINARY(vand, And, ASCEMU_BITS)
ASCEMU_BINARY(vor, Or, ASCEMU_BITS)
ASCEMU_BINARY(vxor, Xor, ASCEMU_BITS)
ASCEMU_WITH_SCALAR(vadds, Adds)
ASCEMU_WITH_SCALAR(vmuls, Muls)
ASCEMU_WITH_SCALAR(vmaxs, Maxs)
ASCEMU_WITH_SCALAR(vmins, Mins)
ASCEMU_WITH_SCALAR(vaxpy, Axpy)
ASCEMU_WITH_SCALAR(vlrelu, LeakyRelu)
ASCEMU_WITH_SCALAR(vshls, ShiftLefts)
ASCEMU_WITH_SCALAR(vshrs, ShiftRights)
ASCEMU_SHIFT(vshl, ShiftLeft)
ASCEMU_SHIFT(vshr, ShiftRight)
ASCEMU_REDUCTION(vcadd, SUM, Repeat)
ASCEMU_REDUCTION(vcmax, MAX, Repeat)
ASCEMU_REDUCTION(vcmin, MIN, Repeat)
ASCEMU_REDUCTION(vcgadd, SUM, Block)
ASCEMU_REDUCTION(vcgmax, MAX, Block)
ASCEMU_REDUCTION(vcgmin, MIN, Block)
ASCEMU_REDUCTION(vcpadd, SUM, Pair)
ASCEMU_COMPARISON(eq, EQ)
ASCEMU_COMPARISON(ne, NE)
ASCEMU_COMPARISON(lt, LT)
ASCEMU_COMPARISON(le, LE)
ASCEMU_COMPARISON(gt, GT)
ASCEMU_COMPARISON(ge, GE)
ASCEMU_CARRYING(vaddc, AddCarryOut)
ASCEMU_CARRYING(vsubc, SubCarryOut)
ASCEMU_CARRYING(vaddcs, AddC)
ASCEMU_CARRYING(vsubcs, SubC)
ASCEMU_TWO_RESULTS(vmull, Mull, ASCEMU_NUMBERS)
ASCEMU_TWO_RESULTS(vintlv, Interleave, ASCEMU_BITS)
ASCEMU_TWO_RESULTS(vdintlv, DeInterleave, ASCEMU_BITS)
ASCEMU_HALVES(vpack, Pack)
ASCEMU_HALVES(vunpack, UnPack)
ASCEMU_HISTOGRAM(dhistv2, FREQUENCY)
ASCEMU_HISTOGRAM(chistv2, ACCUMULATE)

template <class V, class Scalar>
ASCEMU_INTRINSIC vbr(V& dst, Scalar scalar) {
  AscendC::Reg::Duplicate(ASCEMU_OWN(dst), scalar);
}
template <class V, class Scalar, class Mode = ascemu::shim::Zeroing>
ASCEMU_INTRINSIC vdup(V& dst, Scalar scalar, const vector_bool& mask, Mode = {}) {
  AscendC::Reg::Duplicate<ASCEMU_NUMBERS, Mode::value>(ASCEMU_OWN(dst), scalar, mask);
}
template <class V, class W, class Position, class Mode>
ASCEMU_INTRINSIC vdup(V& dst, const W& src, const vector_bool& mask, Position, Mode) {
  AscendC::Reg::Duplicate<ASCEMU_NUMBERS, Position::value, Mode::value>(ASCEMU_OWN(dst), ASCEMU_AS(ASCEMU_NUMBERS, src),
                                                                        mask);
}

// Unsigned lanes count up as signed ones do.
template <class V, class Scalar, class Order = decltype(INC_ORDER)>
ASCEMU_INTRINSIC vci(V& dst, Scalar least, Order = {}) {
  using T = ASCEMU_NUMBERS;
  using Lane = typename std::conditional_t<std::is_unsigned_v<T>, std::make_signed<T>, std::common_type<T>>::type;
  AscendC::Reg::Arange<Lane, Order::value>(ASCEMU_AS(Lane, dst), least);
}

template <class V, class W>
ASCEMU_INTRINSIC vmov(V& dst, const W& src) {
  AscendC::Reg::Move(ASCEMU_OWN(dst), ASCEMU_AS(ASCEMU_NUMBERS, src));
}
template <class V, class W, class Mode = decltype(MODE_MERGING)>
ASCEMU_INTRINSIC vmov(V& dst, const W& src, const vector_bool& mask, Mode = {}) {
  AscendC::Reg::Move<ASCEMU_NUMBERS, Mode::value>(ASCEMU_OWN(dst), ASCEMU_AS(ASCEMU_NUMBERS, src), mask);
}
template <class V, class W, class X>
ASCEMU_INTRINSIC vsel(V& dst, const W& where_set, const X& where_clear, const vector_bool& mask) {
  AscendC::Reg::Select(ASCEMU_OWN(dst), ASCEMU_AS(ASCEMU_NUMBERS, where_set), ASCEMU_AS(ASCEMU_NUMBERS, where_clear),
                       mask);
}
template <class V, class W, class X>
ASCEMU_INTRINSIC vselr(V& dst, const W& src, const X& indices) {
  AscendC::Reg::Gather(ASCEMU_OWN(dst), ASCEMU_AS(ASCEMU_NUMBERS, src), ASCEMU_AS(ASCEMU_BITS, indices));
}
template <class V, class W, class Store = decltype(MODE_NO_STORED)>
ASCEMU_INTRINSIC vsqz(V& dst, const W& src, const vector_bool& mask, Store = {}) {
  AscendC::Reg::Squeeze<ASCEMU_NUMBERS, Store::value>(ASCEMU_OWN(dst), ASCEMU_AS(ASCEMU_NUMBERS, src), mask);
}
template <class V>
ASCEMU_INTRINSIC vusqz(V& dst, const vector_bool& mask) {
  AscendC::Reg::Unsqueeze(ASCEMU_OWN(dst), mask);
}

// The choices, in any order, are the rounding, the saturation, the part and the merge mode.
template <class V, class W, class... Choices>
ASCEMU_INTRINSIC vcvt(V& dst, const W& src, const vector_bool& mask, Choices...) {
  using namespace AscendC::Reg;
  using ascemu::shim::chosen;
  static constexpr CastTrait kTrait{chosen<Choices...>(RegLayout::UNKNOWN), chosen<Choices...>(SatMode::UNKNOWN),
                                    chosen<Choices...>(MaskMergeMode::ZEROING),
                                    chosen<Choices...>(AscendC::RoundMode::UNKNOWN)};
  Cast<void, void, kTrait>(ASCEMU_OWN(dst), ASCEMU_OWN(src), mask);
}
template <class V, class W, class Rounding, class Mode = ascemu::shim::Zeroing>
ASCEMU_INTRINSIC vtrc(V& dst, const W& src, Rounding, const vector_bool& mask, Mode = {}) {
  AscendC::Reg::Truncate<ASCEMU_NUMBERS, Rounding::value, Mode::value>(ASCEMU_OWN(dst), ASCEMU_AS(ASCEMU_NUMBERS, src),
                                                                       mask);
}
template <class V, class W, class X, class Part>
ASCEMU_INTRINSIC vexpdif(V& dst, const W& a, const X& b, const vector_bool& mask, Part) {
  AscendC::Reg::ExpSub<void, void, Part::value>(ASCEMU_OWN(dst), ASCEMU_OWN(a), ASCEMU_AS(ascemu::shim::LaneOf<W>, b),
                                                mask);
}
template <class V, class W, class Part>
ASCEMU_INTRINSIC vmulscvt(V& dst, const W& src, float scalar, const vector_bool& mask, Part) {
  AscendC::Reg::MulsCast<void, void, float, Part::value>(ASCEMU_OWN(dst), ASCEMU_OWN(src), scalar, mask);
}

// The remainder of integers, with the sign of the divisor.
template <class V, class W, class X>
ASCEMU_INTRINSIC vmod(V& dst, const W& a, const X& b, const vector_bool& mask, ascemu::shim::Zeroing = {}) {
  ascemu::shim::VectorRegister<ASCEMU_NUMBERS> rest, other;
  vdiv(rest, a, b, mask);
  vmul(rest, rest, b, mask);
  vsub(rest, a, rest, mask);
  if constexpr (std::is_signed_v<ASCEMU_NUMBERS>) {
    vector_bool wrong_sign;
    vxor(other, rest, b, mask);
    vcmps_lt(wrong_sign, other, 0, mask);
    vcmps_ne(wrong_sign, rest, 0, wrong_sign);
    vadd(other, rest, b, mask);
    vsel(rest, other, rest, wrong_sign);
  }
  vmov(dst, rest);
}

#undef ASCEMU_NUMBERS
#undef ASCEMU_BITS
#undef ASCEMU_AS
#undef ASCEMU_OWN
#undef ASCEMU_INTRINSIC
#undef ASCEMU_UNARY
#undef ASCEMU_BINARY
#undef ASCEMU_WITH_SCALAR
#undef ASCEMU_SHIFT
#undef ASCEMU_REDUCTION
#undef ASCEMU_COMPARISON
#undef ASCEMU_CARRYING
#undef ASCEMU_TWO_RESULTS
#undef ASCEMU_HALVES
#undef ASCEMU_HISTOGRAM
