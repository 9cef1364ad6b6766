#pragma once

#include "isa/model/enum.h"

namespace ascemu {

// C32 and C64 are pairs of halves and of floats, the real part first.
ASCEMU_ENUM(DType, U8, I8, U16, I16, U32, I32, U64, I64, F16, BF16, F32, I4, F8E4M3, F8E5M2, F8E8M0, HiF8, F4E2M1,
            F4E1M2, F64, C32, C64)

using DTypeSet = EnumSet<DType>;

struct DTypeFacts {
  // As kernels spell it.
  const char* spelling;
  uint8_t bits;
};

inline constexpr EnumArray<DType, DTypeFacts> kDTypeFacts{{
    {"uint8_t", 8},    {"int8_t", 8},       {"uint16_t", 16},    {"int16_t", 16},   {"uint32_t", 32},
    {"int32_t", 32},   {"uint64_t", 64},    {"int64_t", 64},     {"half", 16},      {"bfloat16_t", 16},
    {"float", 32},     {"int4b_t", 4},      {"fp8_e4m3fn_t", 8}, {"fp8_e5m2_t", 8}, {"fp8_e8m0_t", 8},
    {"hifloat8_t", 8}, {"fp4x2_e2m1_t", 4}, {"fp4x2_e1m2_t", 4}, {"double", 64},    {"complex32", 32},
    {"complex64", 64},
}};

inline constexpr DTypeSet kSmallFloats{DType::F8E4M3, DType::F8E5M2, DType::F8E8M0,
                                       DType::HiF8,   DType::F4E2M1, DType::F4E1M2};
inline constexpr DTypeSet kUnsignedTypes{DType::U8, DType::U16, DType::U32, DType::U64};
inline constexpr DTypeSet kSignedTypes{DType::I8, DType::I16, DType::I32, DType::I64};
inline constexpr DTypeSet kComplexTypes{DType::C32, DType::C64};

// Two 4-bit elements share a byte, the first in the low half.
constexpr uint32_t bits_of(DType type) { return kDTypeFacts[type].bits; }

// Rounded up to a whole byte.
constexpr uint32_t bytes_of(DType type) { return (bits_of(type) + 7) / 8; }

// Every value of the type is a `float`, so not double.
constexpr bool is_float(DType type) {
  return (kSmallFloats | DTypeSet{DType::F16, DType::BF16, DType::F32}).contains(type);
}

constexpr const char* spelling_of(DType type) {
  return index_of(type) < kEnumSize<DType> ? kDTypeFacts[type].spelling : "?";
}

}  // namespace ascemu
