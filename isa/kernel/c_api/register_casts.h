#pragma once

#include "isa/kernel/c_api/table.h"

// Conversions in registers. A name is asc_FROM2TO, then the rounding, then _sat, then _v2 to _v4 for the later parts of
// the lanes of the narrower type.

#define ASCEMU_C_CAST(name, From, To, ...)                                                   \
  template <class Mask>                                                                      \
  ASCEMU_REG void asc_##name(vector_##To& dst, const vector_##From& src, const Mask& mask) { \
    vcvt(dst, src, mask, __VA_ARGS__);                                                       \
  }
// The number is that of the parts.
#define ASCEMU_C_PARTS1(name, ...) ASCEMU_C_CAST(name, __VA_ARGS__)
#define ASCEMU_C_PARTS2(name, ...) \
  ASCEMU_C_CAST(name, __VA_ARGS__, PART_P0) ASCEMU_C_CAST(name##_v2, __VA_ARGS__, PART_P1)
#define ASCEMU_C_PARTS4(name, ...)   \
  ASCEMU_C_PARTS2(name, __VA_ARGS__) \
  ASCEMU_C_CAST(name##_v3, __VA_ARGS__, PART_P2) ASCEMU_C_CAST(name##_v4, __VA_ARGS__, PART_P3)

#define ASCEMU_C_PLAIN(parts, name, ...) ASCEMU_C_PARTS##parts(name, __VA_ARGS__, MODE_ZEROING)
#define ASCEMU_C_SAT(parts, name, ...) \
  ASCEMU_C_PARTS##parts(name, __VA_ARGS__, RS_DISABLE) ASCEMU_C_PARTS##parts(name##_sat, __VA_ARGS__, RS_ENABLE)
#define ASCEMU_C_ROUNDED(KIND, parts, name, From, To)                                                           \
  ASCEMU_C_##KIND(parts, name##_rn, From, To, ROUND_R) ASCEMU_C_##KIND(parts, name##_rna, From, To, ROUND_A)    \
      ASCEMU_C_##KIND(parts, name##_rd, From, To, ROUND_F) ASCEMU_C_##KIND(parts, name##_ru, From, To, ROUND_C) \
          ASCEMU_C_##KIND(parts, name##_rz, From, To, ROUND_Z)

// clang-format off
ASCEMU_C_PLAIN(4, int4x22int16, s4x2, s16)          ASCEMU_C_PLAIN(4, int4x22half, s4x2, f16)
ASCEMU_C_PLAIN(4, int4x22bfloat16, s4x2, bf16)      ASCEMU_C_PLAIN(2, int82int16, s8, s16)
ASCEMU_C_PLAIN(4, int82int32, s8, s32)              ASCEMU_C_PLAIN(2, int82half, s8, f16)
ASCEMU_C_PLAIN(2, uint82uint16, u8, u16)            ASCEMU_C_PLAIN(4, uint82uint32, u8, u32)
ASCEMU_C_PLAIN(2, uint82half, u8, f16)              ASCEMU_C_PLAIN(2, int162int32, s16, s32)
ASCEMU_C_PLAIN(2, int162uint32, s16, u32)           ASCEMU_C_PLAIN(2, int162float, s16, f32)
ASCEMU_C_PLAIN(2, uint162uint32, u16, u32)          ASCEMU_C_PLAIN(2, int322int64, s32, s64)
ASCEMU_C_PLAIN(2, half2float, f16, f32)             ASCEMU_C_PLAIN(2, bfloat162float, bf16, f32)
ASCEMU_C_PLAIN(2, hif82half, hif8, f16)             ASCEMU_C_PLAIN(4, hif82float, hif8, f32)
ASCEMU_C_PLAIN(4, e4m32float, f8e4m3, f32)          ASCEMU_C_PLAIN(4, e5m22float, f8e5m2, f32)
ASCEMU_C_PLAIN(4, e2m1x22bfloat16, f4e2m1x2, bf16)  ASCEMU_C_PLAIN(4, e1m2x22bfloat16, f4e1m2x2, bf16)

ASCEMU_C_SAT(2, int162uint8, s16, u8)                ASCEMU_C_SAT(2, uint162uint8, u16, u8)
ASCEMU_C_SAT(4, int322uint8, s32, u8)                ASCEMU_C_SAT(4, uint322uint8, u32, u8)
ASCEMU_C_SAT(2, int322int16, s32, s16)               ASCEMU_C_SAT(2, uint322int16, u32, s16)
ASCEMU_C_SAT(2, int322uint16, s32, u16)              ASCEMU_C_SAT(2, uint322uint16, u32, u16)
ASCEMU_C_SAT(2, int642int32, s64, s32)               ASCEMU_C_SAT(2, float2half_ro, f32, f16, ROUND_O)
ASCEMU_C_SAT(2, half2hif8_rna, f16, hif8, ROUND_A)   ASCEMU_C_SAT(2, half2hif8_rh, f16, hif8, ROUND_H)
ASCEMU_C_SAT(4, float2hif8_rna, f32, hif8, ROUND_A)  ASCEMU_C_SAT(4, float2hif8_rh, f32, hif8, ROUND_H)
ASCEMU_C_SAT(4, float2e4m3_rn, f32, f8e4m3, ROUND_R) ASCEMU_C_SAT(4, float2e5m2_rn, f32, f8e5m2, ROUND_R)

ASCEMU_C_ROUNDED(PLAIN, 1, int162half, s16, f16)             ASCEMU_C_ROUNDED(PLAIN, 1, int322float, s32, f32)
ASCEMU_C_ROUNDED(PLAIN, 2, int642float, s64, f32)            ASCEMU_C_ROUNDED(PLAIN, 2, half2int32, f16, s32)
ASCEMU_C_ROUNDED(PLAIN, 1, half2bfloat16, f16, bf16)         ASCEMU_C_ROUNDED(PLAIN, 4, bfloat162e2m1x2, bf16, f4e2m1x2)
ASCEMU_C_ROUNDED(PLAIN, 4, bfloat162e1m2x2, bf16, f4e1m2x2)  ASCEMU_C_ROUNDED(SAT, 4, half2int4x2, f16, s4x2)
ASCEMU_C_ROUNDED(SAT, 2, half2int8, f16, s8)                 ASCEMU_C_ROUNDED(SAT, 2, half2uint8, f16, u8)
ASCEMU_C_ROUNDED(SAT, 1, half2int16, f16, s16)               ASCEMU_C_ROUNDED(SAT, 1, bfloat162half, bf16, f16)
ASCEMU_C_ROUNDED(SAT, 2, bfloat162int32, bf16, s32)          ASCEMU_C_ROUNDED(SAT, 2, float2int16, f32, s16)
ASCEMU_C_ROUNDED(SAT, 1, float2int32, f32, s32)              ASCEMU_C_ROUNDED(SAT, 2, float2int64, f32, s64)
ASCEMU_C_ROUNDED(SAT, 2, float2half, f32, f16)               ASCEMU_C_ROUNDED(SAT, 2, float2bfloat16, f32, bf16)
// clang-format on

#undef ASCEMU_C_CAST
#undef ASCEMU_C_PARTS1
#undef ASCEMU_C_PARTS2
#undef ASCEMU_C_PARTS4
#undef ASCEMU_C_PLAIN
#undef ASCEMU_C_SAT
#undef ASCEMU_C_ROUNDED
