#pragma once

#include "isa/kernel/simt/casts.h"
#include "isa/kernel/simt/floats.h"

// The constants of SIMT's float types.

#define ASCRT_INF_FP16 __ushort_as_half(0x7c00)
#define ASCRT_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define ASCRT_ONE_FP16 __ushort_as_half(0x3c00)
#define ASCRT_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define ASCRT_NAN_FP16 __ushort_as_half(0x7fff)
#define ASCRT_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define ASCRT_ZERO_FP16 __ushort_as_half(0x0000)

#define ASCRT_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define ASCRT_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define ASCRT_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define ASCRT_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define ASCRT_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#define ASCRT_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define ASCRT_ZERO_BF16 __ushort_as_bfloat16(0x0000)

#define ASCRT_INF_F __builtin_inff()
#define ASCRT_NAN_F __uint_as_float(0x7fffffff)
#define ASCRT_MIN_DENORM_F 0x1p-149F
#define ASCRT_MAX_NORMAL_F 0x1.fffffep127F
#define ASCRT_NORM_HUGE_F ASCRT_MAX_NORMAL_F
#define ASCRT_NEG_ZERO_F (-0.0F)
#define ASCRT_INT32_INF_S 0x7f800000
#define ASCRT_ZERO_F 0.0F
#define ASCRT_ONE_F 1.0F
#define ASCRT_SQRT_HALF_F 0.707106781187F
#define ASCRT_SQRT_HALF_HI_F 0.707106781187F
#define ASCRT_SQRT_HALF_LO_F 1.21016171528e-08F
#define ASCRT_SQRT_TWO_F 1.41421356237F
#define ASCRT_THIRD_F 0.333333333333F
#define ASCRT_PIO8_F 0.392699081699F
#define ASCRT_PIO4_F 0.785398163397F
#define ASCRT_PIO2_F 1.57079632679F
#define ASCRT_3PIO4_F 2.35619449019F
#define ASCRT_PI_F 3.14159265359F
#define ASCRT_2_OVER_PI_F 0.636619772368F
#define ASCRT_2OPI_F ASCRT_2_OVER_PI_F
#define ASCRT_MINUS_PIO2_HI_F (-ASCRT_PIO2_F)
#define ASCRT_MINUS_PIO2_LO_F 4.37113900019e-08F
#define ASCRT_SCALAR_LN2_F 0.69314718056F
#define ASCRT_SQRT_2_OVER_PI_F 0.797884560803F
#define ASCRT_L2E_F 1.44269504089F
#define ASCRT_L2T_F 3.32192809489F
#define ASCRT_LG2_F 0.301029995664F
#define ASCRT_LGE_F 0.434294481903F
#define ASCRT_LN2_F 0.69314718056F
#define ASCRT_LNT_F 2.30258509299F
#define ASCRT_LNPI_F 1.14472988585F
#define ASCRT_TWO_TO_M126_F 0x1p-126F
#define ASCRT_TWO_TO_126_F 0x1p126F
#define ASCRT_TWO_TO_23_F 0x1p23F
#define ASCRT_TWO_TO_24_F 0x1p24F
#define ASCRT_TWO_TO_31_F 0x1p31F
#define ASCRT_TWO_TO_32_F 0x1p32F
#define ASCRT_TRIG_PLOSS_F 105615.0F
#define ASCRT_REMQUO_BITS_F 3U
#define ASCRT_REMQUO_MASK_F 7U
#define ASCRT_MAN_BIT_FLOAT_U 0x7fffffU
#define ASCRT_EXP_BIT_FLOAT_U 0x7f800000U
#define ASCRT_INF_U 0x7f800000U
#define ASCRT_NEG_SIGN_BIT_U 0x80000000U
#define ASCRT_MAX_VAL_S 0x7fffffff
#define ASCRT_MIN_VAL_S 0x80000000
