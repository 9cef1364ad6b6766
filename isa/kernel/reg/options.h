#pragma once

#include "isa/kernel/reg/lower.h"

// The compiler's names for register types, and the constants that choose among an intrinsic's forms. Each constant has
// a type of its own.

// NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are a name and a type.
#define ASCEMU_REGISTER_TYPE(name, T) using name = ascemu::shim::VectorRegister<T>;
ASCEMU_REGISTER_TYPE(vector_u8, uint8_t)
ASCEMU_REGISTER_TYPE(vector_s8, int8_t)
ASCEMU_REGISTER_TYPE(vector_u16, uint16_t)
ASCEMU_REGISTER_TYPE(vector_s16, int16_t)
ASCEMU_REGISTER_TYPE(vector_u32, uint32_t)
ASCEMU_REGISTER_TYPE(vector_s32, int32_t)
ASCEMU_REGISTER_TYPE(vector_u64, uint64_t)
ASCEMU_REGISTER_TYPE(vector_s64, int64_t)
ASCEMU_REGISTER_TYPE(vector_s4x2, int4x2_t)
ASCEMU_REGISTER_TYPE(vector_f16, half)
ASCEMU_REGISTER_TYPE(vector_bf16, bfloat16_t)
ASCEMU_REGISTER_TYPE(vector_f32, float)
ASCEMU_REGISTER_TYPE(vector_hif8, hifloat8_t)
ASCEMU_REGISTER_TYPE(vector_f8e4m3, float8_e4m3_t)
ASCEMU_REGISTER_TYPE(vector_f8e5m2, float8_e5m2_t)
ASCEMU_REGISTER_TYPE(vector_f8e8m0, float8_e8m0_t)
ASCEMU_REGISTER_TYPE(vector_f4e2m1x2, float4_e2m1x2_t)
ASCEMU_REGISTER_TYPE(vector_f4e1m2x2, float4_e1m2x2_t)
#undef ASCEMU_REGISTER_TYPE

namespace ascemu::shim {

template <auto kValue>
using Choice = std::integral_constant<decltype(kValue), kValue>;
template <auto kEarlier, auto kLater>
struct BarrierChoice {};
using Zeroing = Choice<AscendC::Reg::MaskMergeMode::ZEROING>;
using PostUpdate = Choice<AscendC::Reg::PostLiteral::POST_MODE_UPDATE>;

// The value of the one among `Choices` that has this type.
template <class... Choices, class Enum>
constexpr Enum chosen(Enum otherwise) {
  ((otherwise = std::is_same_v<typename Choices::value_type, Enum> ? static_cast<Enum>(Choices::value) : otherwise),
   ...);
  return otherwise;
}

// A register is its address, so any variable that stands for one can be read as one of another type.
template <class T, class Variable>
ASCEMU_REG AscendC::Reg::RegTensor<T>& as_register(const Variable& variable) {
  return reinterpret_cast<AscendC::Reg::RegTensor<T>&>(const_cast<Variable&>(variable));
}

template <class Variable>
ASCEMU_REG auto& as_tensor(const Variable& variable) {
  return as_register<LaneOf<Variable>>(variable);
}

// For instructions that take no notice of what the bits mean.
template <class T>
using BitsOf = std::conditional_t<
    sizeof(T) == 1, uint8_t,
    std::conditional_t<sizeof(T) == 2, uint16_t, std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>>;

// Removes an overload when the argument stands for no register.
template <class Variable>
using IfRegister = std::void_t<LaneOf<Variable>>;

}  // namespace ascemu::shim

namespace __cce_simd {

// Both have the numbers of the API's LoadDist and StoreDist. Those without a size are for masks.
enum class Dist { DIST_NORM, DIST_US = 4, DIST_DS };
// clang-format off
enum class DistVST {
  DIST_NORM_B8, DIST_NORM_B16, DIST_NORM_B32, DIST_ONEPT_B8, DIST_ONEPT_B16, DIST_ONEPT_B32, DIST_PK_B16, DIST_PK_B32,
  DIST_INTLV_B8, DIST_INTLV_B16, DIST_PK_B64, DIST_INTLV_B32, DIST_PK4_B32, DIST_PK = 32,
};
// clang-format on
enum class Spr { SPR_AR = 74 };

inline constexpr uint32_t CCE_VL = ascemu::kVectorBytes;
inline constexpr uint32_t ELE_CNT_B8 = CCE_VL, ELE_CNT_B16 = CCE_VL / 2, ELE_CNT_B32 = CCE_VL / 4;

#define ASCEMU_CHOICE(name, value) inline constexpr ascemu::shim::Choice<value> name{};
#define ASCEMU_API_CHOICE(name, value) ASCEMU_CHOICE(name, AscendC::Reg::value)
#define ASCEMU_PATTERN(name) ASCEMU_API_CHOICE(PAT_##name, MaskPattern::name)
#define ASCEMU_LOAD(name, Api) ASCEMU_CHOICE(name, static_cast<Dist>(AscendC::Reg::LoadDist::DIST_##Api))
#define ASCEMU_STORE(name) ASCEMU_CHOICE(name, DistVST::DIST_##name)
#define ASCEMU_ROUNDING(letter, Mode)                                         \
  using Round##letter##Type = ascemu::shim::Choice<AscendC::RoundMode::Mode>; \
  inline constexpr Round##letter##Type ROUND_##letter{};
#define ASCEMU_BARRIER(name, earlier, later) \
  inline constexpr ascemu::shim::BarrierChoice<AscendC::Reg::MemType::earlier, AscendC::Reg::MemType::later> name{};

// clang-format off
ASCEMU_API_CHOICE(MODE_ZEROING, MaskMergeMode::ZEROING)    ASCEMU_API_CHOICE(MODE_MERGING, MaskMergeMode::MERGING)
ASCEMU_API_CHOICE(MODE_STORED, GatherMaskMode::STORE_REG)  ASCEMU_API_CHOICE(MODE_NO_STORED, GatherMaskMode::NO_STORE_REG)
ASCEMU_API_CHOICE(POST_UPDATE, PostLiteral::POST_MODE_UPDATE)
ASCEMU_API_CHOICE(RS_ENABLE, SatMode::SAT)                 ASCEMU_API_CHOICE(RS_DISABLE, SatMode::NO_SAT)
ASCEMU_API_CHOICE(PART_EVEN, RegLayout::ZERO)              ASCEMU_API_CHOICE(PART_ODD, RegLayout::ONE)
ASCEMU_API_CHOICE(PART_P0, RegLayout::ZERO)                ASCEMU_API_CHOICE(PART_P1, RegLayout::ONE)
ASCEMU_API_CHOICE(PART_P2, RegLayout::TWO)                 ASCEMU_API_CHOICE(PART_P3, RegLayout::THREE)
ASCEMU_API_CHOICE(LOWER, HighLowPart::LOWEST)              ASCEMU_API_CHOICE(HIGHER, HighLowPart::HIGHEST)
ASCEMU_API_CHOICE(POS_LOWEST, HighLowPart::LOWEST)         ASCEMU_API_CHOICE(POS_HIGHEST, HighLowPart::HIGHEST)
ASCEMU_API_CHOICE(INC_ORDER, IndexOrder::INCREASE_ORDER)   ASCEMU_API_CHOICE(DEC_ORDER, IndexOrder::DECREASE_ORDER)
ASCEMU_API_CHOICE(Bin_N0, HistogramsBinType::BIN0)         ASCEMU_API_CHOICE(Bin_N1, HistogramsBinType::BIN1)
ASCEMU_CHOICE(SPR_AR, Spr::SPR_AR)

ASCEMU_PATTERN(ALL)   ASCEMU_PATTERN(VL1)   ASCEMU_PATTERN(VL2)   ASCEMU_PATTERN(VL3)   ASCEMU_PATTERN(VL4)
ASCEMU_PATTERN(VL8)   ASCEMU_PATTERN(VL16)  ASCEMU_PATTERN(VL32)  ASCEMU_PATTERN(VL64)  ASCEMU_PATTERN(VL128)
ASCEMU_PATTERN(M3)    ASCEMU_PATTERN(M4)    ASCEMU_PATTERN(H)     ASCEMU_PATTERN(Q)     ASCEMU_PATTERN(ALLF)

ASCEMU_LOAD(NORM, NORM)            ASCEMU_CHOICE(US, Dist::DIST_US)     ASCEMU_CHOICE(DS, Dist::DIST_DS)
ASCEMU_LOAD(BRC_B8, BRC_B8)        ASCEMU_LOAD(BRC_B16, BRC_B16)        ASCEMU_LOAD(BRC_B32, BRC_B32)
ASCEMU_LOAD(UNPK_B8, UNPACK_B8)    ASCEMU_LOAD(UNPK_B16, UNPACK_B16)    ASCEMU_LOAD(UNPK_B32, UNPACK_B32)
ASCEMU_LOAD(DINTLV_B8, DINTLV_B8)  ASCEMU_LOAD(DINTLV_B16, DINTLV_B16)  ASCEMU_LOAD(DINTLV_B32, DINTLV_B32)
ASCEMU_LOAD(US_B8, US_B8)          ASCEMU_LOAD(US_B16, US_B16)          ASCEMU_LOAD(UNPK4_B8, UNPACK4_B8)
ASCEMU_LOAD(DS_B8, DS_B8)          ASCEMU_LOAD(DS_B16, DS_B16)          ASCEMU_LOAD(BLK, BLK)
ASCEMU_LOAD(E2B_B16, E2B_B16)      ASCEMU_LOAD(E2B_B32, E2B_B32)

ASCEMU_STORE(NORM_B8)   ASCEMU_STORE(NORM_B16)   ASCEMU_STORE(NORM_B32)   ASCEMU_STORE(PK)
ASCEMU_STORE(ONEPT_B8)  ASCEMU_STORE(ONEPT_B16)  ASCEMU_STORE(ONEPT_B32)  ASCEMU_STORE(PK4_B32)
ASCEMU_STORE(INTLV_B8)  ASCEMU_STORE(INTLV_B16)  ASCEMU_STORE(INTLV_B32)
ASCEMU_STORE(PK_B16)    ASCEMU_STORE(PK_B32)     ASCEMU_STORE(PK_B64)

ASCEMU_ROUNDING(R, CAST_RINT)   ASCEMU_ROUNDING(A, CAST_ROUND)  ASCEMU_ROUNDING(F, CAST_FLOOR)
ASCEMU_ROUNDING(C, CAST_CEIL)   ASCEMU_ROUNDING(Z, CAST_TRUNC)  ASCEMU_ROUNDING(O, CAST_ODD)
ASCEMU_ROUNDING(H, CAST_HYBRID)

ASCEMU_BARRIER(VST_VLD, VEC_STORE, VEC_LOAD)     ASCEMU_BARRIER(VLD_VST, VEC_LOAD, VEC_STORE)
ASCEMU_BARRIER(VST_VST, VEC_STORE, VEC_STORE)    ASCEMU_BARRIER(VV_ALL, VEC_ALL, VEC_ALL)
ASCEMU_BARRIER(VST_LD, VEC_STORE, SCALAR_LOAD)   ASCEMU_BARRIER(VLD_ST, VEC_LOAD, SCALAR_STORE)
ASCEMU_BARRIER(VST_ST, VEC_STORE, SCALAR_STORE)  ASCEMU_BARRIER(VS_ALL, VEC_ALL, SCALAR_ALL)
ASCEMU_BARRIER(ST_VLD, SCALAR_STORE, VEC_LOAD)   ASCEMU_BARRIER(LD_VST, SCALAR_LOAD, VEC_STORE)
ASCEMU_BARRIER(ST_VST, SCALAR_STORE, VEC_STORE)  ASCEMU_BARRIER(SV_ALL, SCALAR_ALL, VEC_ALL)
// clang-format on

#undef ASCEMU_CHOICE
#undef ASCEMU_API_CHOICE
#undef ASCEMU_PATTERN
#undef ASCEMU_LOAD
#undef ASCEMU_STORE
#undef ASCEMU_ROUNDING
#undef ASCEMU_BARRIER

}  // namespace __cce_simd

using namespace __cce_simd;
// Libraries have namesakes of these, and say ::DistVST to mean the compiler's.
using __cce_simd::Dist, __cce_simd::DistVST, __cce_simd::Spr;
