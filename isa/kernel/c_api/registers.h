#pragma once

#include "isa/kernel/c_api/table.h"

// Computing in registers.

using vector_uint8_t = vector_u8;
using vector_int8_t = vector_s8;
using vector_uint16_t = vector_u16;
using vector_int16_t = vector_s16;
using vector_uint32_t = vector_u32;
using vector_int32_t = vector_s32;
using vector_uint64_t = vector_u64;
using vector_int64_t = vector_s64;
using vector_int4x2_t = vector_s4x2;
using vector_half = vector_f16;
using vector_bfloat16_t = vector_bf16;
using vector_float = vector_f32;
using vector_hifloat8_t = vector_hif8;
using vector_fp8_e4m3fn_t = vector_f8e4m3;
using vector_fp8_e5m2_t = vector_f8e5m2;
using vector_fp8_e8m0_t = vector_f8e8m0;
using vector_fp4x2_e2m1_t = vector_f4e2m1x2;
using vector_fp4x2_e1m2_t = vector_f4e1m2x2;

// The intrinsic, with any constants after the caller's operands. The first of those is a register or a mask.
#define ASCEMU_C_REGISTER(name, intrinsic, ...)                               \
  template <class Dst, class... Rest, class = decltype(Dst::variable)>        \
  ASCEMU_REG auto asc_##name(Dst& dst, const Rest&... rest)                   \
      ->decltype(intrinsic(dst, const_cast<Rest&>(rest)..., ##__VA_ARGS__)) { \
    intrinsic(dst, const_cast<Rest&>(rest)..., ##__VA_ARGS__);                \
  }
#define ASCEMU_C_COMPARISON(name) ASCEMU_C_REGISTER(name, vcmp_##name) ASCEMU_C_REGISTER(name##_scalar, vcmps_##name)
#define ASCEMU_C_HALVES(name, on_lanes, on_masks, part) \
  ASCEMU_C_REGISTER(name, on_lanes, part) ASCEMU_C_REGISTER(name, on_masks, part)
#define ASCEMU_C_TRUNCATION(name, rounding)                                   \
  template <class V>                                                          \
  ASCEMU_REG void asc_##name(V& dst, const V& src, const vector_bool& mask) { \
    vtrc(dst, src, rounding, mask);                                           \
  }
#define ASCEMU_C_MASKS(bits)                                                                                          \
  template <class Pattern>                                                                                            \
  ASCEMU_REG vector_bool asc_create_mask_b##bits(Pattern pattern) {                                                   \
    return pset_b##bits(pattern);                                                                                     \
  }                                                                                                                   \
  ASCEMU_REG vector_bool asc_update_mask_b##bits(uint32_t& remaining) { return plt_b##bits(remaining, POST_UPDATE); } \
  ASCEMU_C_REGISTER(intlv_b##bits, pintlv_b##bits)                                                                    \
  ASCEMU_C_REGISTER(deintlv_b##bits, pdintlv_b##bits)

// clang-format off
ASCEMU_C_REGISTER(abs, vabs)      ASCEMU_C_REGISTER(neg, vneg)        ASCEMU_C_REGISTER(relu, vrelu)
ASCEMU_C_REGISTER(exp, vexp)      ASCEMU_C_REGISTER(ln, vln)          ASCEMU_C_REGISTER(sqrt, vsqrt)
ASCEMU_C_REGISTER(add, vadd)      ASCEMU_C_REGISTER(add, vaddc)       ASCEMU_C_REGISTER(addc, vaddcs)
ASCEMU_C_REGISTER(sub, vsub)      ASCEMU_C_REGISTER(sub, vsubc)       ASCEMU_C_REGISTER(subc, vsubcs)
ASCEMU_C_REGISTER(mul, vmul)      ASCEMU_C_REGISTER(mull, vmull)      ASCEMU_C_REGISTER(div, vdiv)
ASCEMU_C_REGISTER(max, vmax)      ASCEMU_C_REGISTER(min, vmin)        ASCEMU_C_REGISTER(prelu, vprelu)
ASCEMU_C_REGISTER(madd, vmadd)    ASCEMU_C_REGISTER(axpy, vaxpy)      ASCEMU_C_REGISTER(abs_sub, vabsdif)
ASCEMU_C_REGISTER(not, vnot)      ASCEMU_C_REGISTER(not, pnot)        ASCEMU_C_REGISTER(leakyrelu, vlrelu)
ASCEMU_C_REGISTER(and, vand)      ASCEMU_C_REGISTER(and, pand)
ASCEMU_C_REGISTER(or, vor)        ASCEMU_C_REGISTER(or, por)
ASCEMU_C_REGISTER(xor, vxor)      ASCEMU_C_REGISTER(xor, pxor)
ASCEMU_C_REGISTER(select, vsel)   ASCEMU_C_REGISTER(select, psel)
ASCEMU_C_REGISTER(copy, vmov)
ASCEMU_C_REGISTER(intlv, vintlv)  ASCEMU_C_REGISTER(deintlv, vdintlv)
ASCEMU_C_REGISTER(gather, vselr)  ASCEMU_C_REGISTER(unsqueeze, vusqz)

ASCEMU_C_REGISTER(add_scalar, vadds)                    ASCEMU_C_REGISTER(mul_scalar, vmuls)
ASCEMU_C_REGISTER(max_scalar, vmaxs)                    ASCEMU_C_REGISTER(min_scalar, vmins)
ASCEMU_C_REGISTER(shiftleft, vshl)                      ASCEMU_C_REGISTER(shiftleft_scalar, vshls)
ASCEMU_C_REGISTER(shiftright, vshr)                     ASCEMU_C_REGISTER(shiftright_scalar, vshrs)
ASCEMU_C_REGISTER(exp_sub, vexpdif, PART_EVEN)          ASCEMU_C_REGISTER(exp_sub_v2, vexpdif, PART_ODD)
ASCEMU_C_REGISTER(muls, vmulscvt, PART_EVEN)            ASCEMU_C_REGISTER(muls_v2, vmulscvt, PART_ODD)
ASCEMU_C_REGISTER(duplicate_scalar, vbr)                ASCEMU_C_REGISTER(duplicate_scalar, vdup)
ASCEMU_C_REGISTER(arange, vci, INC_ORDER)               ASCEMU_C_REGISTER(arange_descend, vci, DEC_ORDER)
ASCEMU_C_REGISTER(squeeze, vsqz, MODE_NO_STORED)        ASCEMU_C_REGISTER(squeeze_v2, vsqz, MODE_STORED)
ASCEMU_C_REGISTER(squeeze_with_status, vsqz, MODE_STORED)
ASCEMU_C_REGISTER(duplicate, vdup, POS_LOWEST, MODE_ZEROING)

ASCEMU_C_REGISTER(reduce_sum, vcadd)                    ASCEMU_C_REGISTER(reduce_sum_datablock, vcgadd)
ASCEMU_C_REGISTER(reduce_max, vcmax)                    ASCEMU_C_REGISTER(reduce_max_datablock, vcgmax)
ASCEMU_C_REGISTER(reduce_min, vcmin)                    ASCEMU_C_REGISTER(reduce_min_datablock, vcgmin)
ASCEMU_C_REGISTER(pair_reduce_sum, vcpadd)
ASCEMU_C_REGISTER(frequency_histogram_bin0, dhistv2, Bin_N0)   ASCEMU_C_REGISTER(frequency_histogram_bin1, dhistv2, Bin_N1)
ASCEMU_C_REGISTER(cumulative_histogram_bin0, chistv2, Bin_N0)  ASCEMU_C_REGISTER(cumulative_histogram_bin1, chistv2, Bin_N1)

ASCEMU_C_HALVES(pack, vpack, ppack, LOWER)              ASCEMU_C_HALVES(pack_v2, vpack, ppack, HIGHER)
ASCEMU_C_HALVES(pack_to_low, vpack, ppack, LOWER)       ASCEMU_C_HALVES(pack_to_high, vpack, ppack, HIGHER)
ASCEMU_C_HALVES(unpack_lower, vunpack, punpack, LOWER)  ASCEMU_C_HALVES(unpack_upper, vunpack, punpack, HIGHER)

ASCEMU_C_COMPARISON(eq)  ASCEMU_C_COMPARISON(ne)  ASCEMU_C_COMPARISON(lt)
ASCEMU_C_COMPARISON(le)  ASCEMU_C_COMPARISON(gt)  ASCEMU_C_COMPARISON(ge)

ASCEMU_C_TRUNCATION(rint, ROUND_R)   ASCEMU_C_TRUNCATION(round, ROUND_A)  ASCEMU_C_TRUNCATION(floor, ROUND_F)
ASCEMU_C_TRUNCATION(ceil, ROUND_C)   ASCEMU_C_TRUNCATION(trunc, ROUND_Z)

ASCEMU_C_MASKS(8)  ASCEMU_C_MASKS(16)  ASCEMU_C_MASKS(32)
// clang-format on

#undef ASCEMU_C_REGISTER
#undef ASCEMU_C_COMPARISON
#undef ASCEMU_C_HALVES
#undef ASCEMU_C_TRUNCATION
#undef ASCEMU_C_MASKS

                                                                                                                ASCEMU_REG
    void asc_copy(vector_bool& dst, const vector_bool& src) {
  pmov(dst, src);
}
ASCEMU_REG void asc_copy(vector_bool& dst, const vector_bool& src, const vector_bool& mask) { pmov(dst, src, mask); }
template <class T>
ASCEMU_REG void asc_copy(vector_bool& dst, const ascemu::shim::VectorRegister<T>& src, int16_t piece) {
  using namespace ascemu;
  constexpr DType kLanes = shim::unsigned_of_size(sizeof(T));
  record_register_op(shim::reg_code(RegOp::MaskFromBits, kLanes, kLanes, 0, 0, piece), 0, &dst, &src, nullptr, nullptr);
}

ASCEMU_REG vector_bool asc_get_mask_spr_b16() { return movp_b16(); }
ASCEMU_REG vector_bool asc_get_mask_spr_b32() { return movp_b32(); }
ASCEMU_REG void asc_clear_ar_spr() { sprclr(SPR_AR); }
inline int64_t asc_get_squeeze_status() { return AscendC::GetSpr<AscendC::SpecialPurposeReg::AR>(); }
inline int64_t asc_get_ar_spr() { return asc_get_squeeze_status(); }
