#pragma once

#include <algorithm>

#include "isa/host/graph_types.h"
#include "isa/host/platform.h"
#include "isa/library/api/configs.h"
#include "isa/library/api/tilings.h"
#include "isa/library/elementwise.h"
#include "isa/model/units.h"

// How large a temporary buffer each high-level function asks for: never more than the vendor's function does, since a
// shipping kernel leaves only that much, and never less than what isa/library demands of a call.

namespace AscendC {
using TensorShape = ge::Shape;
using TensorDataType = ge::DataType;
}  // namespace AscendC

namespace ascemu::host {

using Platform = platform_ascendc::PlatformAscendC;

struct TmpSize {
  uint32_t most = 0;
  uint32_t least = 0;

  // Always true, for the functions that say so.
  bool give(uint32_t& max_value, uint32_t& min_value) const {
    max_value = most;
    min_value = least;
    return true;
  }
};

// A shape as rows of its last axis.
struct Rows {
  uint32_t rows = 1;
  uint32_t columns = 1;
};
Rows rows_of(const ge::Shape& shape);
// Of the first three axes.
Rows rows_of_bsh(const ge::Shape& shape);

// Room for `factor` times the source, and at least for one repeat of it.
TmpSize elementwise_tmp(uint32_t factor, int64_t elements, uint32_t type_bytes);
// Room for all the rows, and at least for one.
TmpSize rowwise_tmp(Rows shape, uint32_t element_bytes, uint32_t row_bytes);
// A fold along the last axis takes only a block for each row, unless it is a sum.
TmpSize reduction_tmp(const ge::Shape& shape, ge::DataType type, bool along_rows, bool sums, bool reuses_source);
TmpSize cumsum_tmp(const ge::Shape& shape, uint32_t type_bytes, bool along_rows);
TmpSize broadcast_tmp(const Platform& platform, const ge::Shape& src, const ge::Shape& dst);

// Whether the library of the chip in use keeps its values in registers.
bool on_registers();
inline TmpSize unless_on_registers(TmpSize size) { return on_registers() ? TmpSize{} : size; }
inline uint32_t factor_of(library::Function function, uint32_t type_bytes) {
  const uint32_t factor = tmp_factor(function, type_bytes, false);
  return factor == tmp_factor(function, type_bytes, true) || !on_registers() ? factor : 0;
}

inline TmpSize function_tmp(library::Function function, const ge::Shape& shape, uint32_t type_bytes) {
  return elementwise_tmp(factor_of(function, type_bytes), shape.GetShapeSize(), type_bytes);
}
inline TmpSize softmax_tmp(const ge::Shape& shape) { return rowwise_tmp(rows_of(shape), 4, library::kSoftmaxRowBytes); }
// For the kinds that can work on parts of a row.
inline TmpSize partial_softmax_tmp(const ge::Shape& shape) {
  return {std::max(rows_of(shape).rows * kBlockBytes, library::kSoftmaxRowBytes), library::kSoftmaxRowBytes};
}
inline TmpSize norm_tmp(Rows shape, uint32_t floats = 2) { return rowwise_tmp(shape, floats * 4, 0); }
// Room for the source as halves.
inline TmpSize halves_tmp(const ge::Shape& shape) { return elementwise_tmp(1, shape.GetShapeSize(), 2); }
// Room for `floats` for each element, and at least for a block of each.
inline TmpSize blockwise_tmp(const ge::Shape& shape, uint32_t floats) {
  return {norm_tmp({1, static_cast<uint32_t>(shape.GetShapeSize())}, floats).most, floats * kBlockBytes};
}
inline TmpSize flat_tmp(int64_t elements, uint32_t element_bytes) {
  return rowwise_tmp({1, static_cast<uint32_t>(elements)}, element_bytes, 0);
}

inline void give_factor(uint32_t factor, uint32_t& nodes, uint32_t& extra) { TmpSize{factor, 0}.give(nodes, extra); }

}  // namespace ascemu::host

// clang-format off
#define ASCEMU_MAX_MIN uint32_t& most, uint32_t& least
#define ASCEMU_FACTOR uint32_t& nodes, uint32_t& extra
#define ASCEMU_PLATFORM const ascemu::host::Platform&

// The arguments after the names are what comes before the usual parameters.
#define ASCEMU_SIZES_OF(Name, Of, ...)                                                                              \
  inline bool Get##Name##MaxMinTmpSize(__VA_ARGS__ const TensorShape& shape, uint32_t bytes, bool, ASCEMU_MAX_MIN) { \
    return ascemu::host::function_tmp(ascemu::library::Function::Of, shape, bytes).give(most, least);               \
  }                                                                                                                 \
  inline void Get##Name##TmpBufferFactorSize(__VA_ARGS__ uint32_t bytes, ASCEMU_FACTOR) {                           \
    ascemu::host::give_factor(ascemu::host::factor_of(ascemu::library::Function::Of, bytes), nodes, extra);                 \
  }
#define ASCEMU_SIZES(Name) ASCEMU_SIZES_OF(Name, Name, )
#define ASCEMU_PLATFORM_SIZES(Name) ASCEMU_SIZES_OF(Name, Name, ASCEMU_PLATFORM, )

#define ASCEMU_TMP_SIZE(Name, parameters, ...) \
  inline bool Name parameters { using namespace ascemu::host; return (__VA_ARGS__).give(most, least); }
#define ASCEMU_MAX_AND_MIN(Name, parameters, ...)                                                       \
  inline uint32_t Get##Name##MaxTmpSize parameters { using namespace ascemu::host; return (__VA_ARGS__).most; } \
  inline uint32_t Get##Name##MinTmpSize parameters { using namespace ascemu::host; return (__VA_ARGS__).least; }
#define ASCEMU_REDUCE_SIZES(Name, sums)                                                                        \
  ASCEMU_TMP_SIZE(Get##Name##MaxMinTmpSize,                                                                    \
                  (const TensorShape& shape, TensorDataType type, ReducePattern pattern, bool, bool reuses,     \
                   ASCEMU_MAX_MIN), reduction_tmp(shape, type, pattern == ReducePattern::AR, sums, reuses))
#define ASCEMU_SELECT_SIZES(Name)                                                                              \
  ASCEMU_MAX_AND_MIN(Name, (const TensorShape&, const TensorShape&, uint32_t, const TensorShape& mask, uint32_t, bool), \
                     halves_tmp(mask))                                                                         \
  ASCEMU_TMP_SIZE(Get##Name##MaxMinTmpSize, (const TensorShape&, const TensorShape&, uint32_t, const TensorShape& mask, \
                                             uint32_t, bool, ASCEMU_MAX_MIN), halves_tmp(mask))

namespace AscendC {

ASCEMU_SIZES(Acos) ASCEMU_SIZES(Acosh) ASCEMU_SIZES(Asin) ASCEMU_SIZES(Asinh) ASCEMU_SIZES(Atan) ASCEMU_SIZES(Atanh)
ASCEMU_SIZES(Axpy) ASCEMU_SIZES(Ceil) ASCEMU_SIZES(Cos) ASCEMU_SIZES(Cosh) ASCEMU_SIZES(Digamma) ASCEMU_SIZES(Erf)
ASCEMU_SIZES(Erfc) ASCEMU_SIZES(Exp) ASCEMU_SIZES(Floor) ASCEMU_SIZES(Fmod) ASCEMU_SIZES(Frac) ASCEMU_SIZES(Hypot)
ASCEMU_SIZES(Lgamma) ASCEMU_SIZES(Log) ASCEMU_SIZES(Log2) ASCEMU_SIZES(Log10) ASCEMU_SIZES(Sign) ASCEMU_SIZES(Sin)
ASCEMU_SIZES(Sinh) ASCEMU_SIZES(Tan) ASCEMU_SIZES(Tanh) ASCEMU_SIZES(Trunc) ASCEMU_SIZES(Xor) ASCEMU_SIZES(Sigmoid)
ASCEMU_SIZES(GeGLU) ASCEMU_SIZES(ReGlu) ASCEMU_SIZES(SwiGLU)
ASCEMU_SIZES_OF(ReduceXorSum, Log2, )
ASCEMU_SIZES_OF(Sin, Sin, const SinConfig&, ) ASCEMU_SIZES_OF(Cos, Cos, const CosConfig&, )
ASCEMU_PLATFORM_SIZES(BitwiseAnd) ASCEMU_PLATFORM_SIZES(BitwiseNot) ASCEMU_PLATFORM_SIZES(BitwiseOr)
ASCEMU_PLATFORM_SIZES(BitwiseXor) ASCEMU_PLATFORM_SIZES(Fma) ASCEMU_PLATFORM_SIZES(IsInf) ASCEMU_PLATFORM_SIZES(IsNan)
ASCEMU_PLATFORM_SIZES(LogicalAnd) ASCEMU_PLATFORM_SIZES(LogicalAnds) ASCEMU_PLATFORM_SIZES(LogicalNot)
ASCEMU_PLATFORM_SIZES(LogicalOr) ASCEMU_PLATFORM_SIZES(LogicalOrs) ASCEMU_PLATFORM_SIZES(LogicalXor)
ASCEMU_PLATFORM_SIZES(Rint) ASCEMU_PLATFORM_SIZES(Round) ASCEMU_PLATFORM_SIZES(SinCos) ASCEMU_PLATFORM_SIZES(Where)

ASCEMU_TMP_SIZE(GetClampMaxMinTmpSize, (const TensorShape& shape, uint32_t, bool, ASCEMU_MAX_MIN),
                TmpSize{std::max<uint32_t>(shape.GetShapeSize(), ascemu::library::kLeastClampTmpBytes),
                        ascemu::library::kLeastClampTmpBytes})
inline void GetClampTmpBufferFactorSize(uint32_t, ASCEMU_FACTOR) { ascemu::host::give_factor(1, nodes, extra); }
ASCEMU_TMP_SIZE(GetPowerMaxMinTmpSize,
                (const TensorShape& base, const TensorShape& exponent, bool, uint32_t bytes, bool, ASCEMU_MAX_MIN),
                function_tmp(ascemu::library::Function::Power,
                             base.GetShapeSize() > exponent.GetShapeSize() ? base : exponent, bytes))
inline void GetPowerTmpBufferFactorSize(bool, bool, bool, uint32_t bytes, ASCEMU_FACTOR) {
  ascemu::host::give_factor(ascemu::host::factor_of(ascemu::library::Function::Power, bytes), nodes, extra);
}
ASCEMU_TMP_SIZE(GetCumSumMaxMinTmpSize, (const TensorShape& shape, uint32_t bytes, bool last_axis, bool, ASCEMU_MAX_MIN),
                cumsum_tmp(shape, bytes, last_axis))
ASCEMU_TMP_SIZE(GetArangeMaxMinTmpSize, (ASCEMU_MAX_MIN), TmpSize{})
ASCEMU_TMP_SIZE(GetArithProgressionMaxMinTmpSize, (ASCEMU_MAX_MIN), TmpSize{})

ASCEMU_TMP_SIZE(GetSiluTmpSize, (const TensorShape&, uint32_t, bool, ASCEMU_MAX_MIN), TmpSize{})
ASCEMU_TMP_SIZE(GetSwishTmpSize, (const TensorShape&, uint32_t, bool, ASCEMU_MAX_MIN), TmpSize{})
ASCEMU_TMP_SIZE(GetSwiGLUMaxMinTmpSize, (const TensorShape& shape, uint32_t bytes, ASCEMU_MAX_MIN, bool),
                function_tmp(ascemu::library::Function::SwiGLU, shape, bytes))
ASCEMU_TMP_SIZE(GetGeluMaxMinTmpSize, (const TensorShape& shape, uint32_t bytes, ASCEMU_MAX_MIN),
                function_tmp(ascemu::library::Function::Gelu, shape, bytes))
ASCEMU_MAX_AND_MIN(Gelu, (const TensorShape& shape, uint32_t bytes),
                   function_tmp(ascemu::library::Function::Gelu, shape, bytes))

ASCEMU_MAX_AND_MIN(SoftMax, (const TensorShape& shape, uint32_t, bool), softmax_tmp(shape))
ASCEMU_MAX_AND_MIN(LogSoftMax, (const TensorShape& shape, uint32_t, bool), softmax_tmp(shape))
ASCEMU_MAX_AND_MIN(SoftMaxFlash, (const TensorShape& shape, uint32_t, bool, bool), partial_softmax_tmp(shape))
ASCEMU_MAX_AND_MIN(SoftMaxGrad, (const TensorShape& shape, uint32_t, bool, bool), partial_softmax_tmp(shape))
ASCEMU_MAX_AND_MIN(SoftMaxFlashV2, (const TensorShape& shape, uint32_t, uint32_t, bool, bool = false, bool = false),
                   partial_softmax_tmp(shape))
ASCEMU_TMP_SIZE(GetSoftMaxFlashV3MaxMinTmpSize,
                (const TensorShape& shape, uint32_t, uint32_t, ASCEMU_MAX_MIN, bool, bool = false), softmax_tmp(shape))

ASCEMU_TMP_SIZE(GetLayerNormMaxMinTmpSize, (const TensorShape& shape, uint32_t, bool, ASCEMU_MAX_MIN),
                norm_tmp(rows_of_bsh(shape)))
ASCEMU_TMP_SIZE(GetLayerNormMaxMinTmpSize, (const TensorShape& shape, uint32_t, bool, bool, bool, ASCEMU_MAX_MIN),
                on_registers() ? flat_tmp(rows_of(shape).rows, 4) : norm_tmp(rows_of(shape)))
ASCEMU_TMP_SIZE(GetNormalizeMaxMinTmpSize, (const TensorShape& shape, uint32_t, uint32_t, bool, bool, bool, ASCEMU_MAX_MIN),
                unless_on_registers(norm_tmp(rows_of(shape))))
ASCEMU_TMP_SIZE(GetLayerNormGradMaxMinTmpSize, (const TensorShape& shape, uint32_t, bool, ASCEMU_MAX_MIN),
                unless_on_registers(norm_tmp(rows_of_bsh(shape), 4)))
ASCEMU_TMP_SIZE(GetLayerNormGradBetaMaxMinTmpSize, (const TensorShape& shape, uint32_t, bool, ASCEMU_MAX_MIN),
                norm_tmp(rows_of_bsh(shape), 1))
ASCEMU_TMP_SIZE(GetRmsNormMaxMinTmpSize, (const TensorShape& shape, uint32_t bytes, ASCEMU_MAX_MIN, bool = false),
                norm_tmp(rows_of(shape), bytes == 2 ? 2 : 1))
ASCEMU_TMP_SIZE(GetDeepNormMaxMinTmpSize, (const TensorShape& shape, uint32_t, bool, bool, ASCEMU_MAX_MIN),
                norm_tmp(rows_of_bsh(shape)))
ASCEMU_TMP_SIZE(GetGroupNormMaxMinTmpSize, (const TensorShape& shape, uint32_t, bool, uint32_t, ASCEMU_MAX_MIN),
                blockwise_tmp(shape, 2))
ASCEMU_TMP_SIZE(GetBatchNormMaxMinTmpSize, (const TensorShape& shape, const TensorShape&, uint32_t, bool, ASCEMU_MAX_MIN,
                                            bool = false), blockwise_tmp(shape, 1))
ASCEMU_TMP_SIZE(GetWelfordUpdateMaxMinTmpSize, (const TensorShape& shape, uint32_t, uint32_t, bool, bool, ASCEMU_MAX_MIN),
                unless_on_registers(elementwise_tmp(1, shape.GetShapeSize(), 4)))
ASCEMU_TMP_SIZE(GetWelfordFinalizeMaxMinTmpSize, (const TensorShape& shape, uint32_t, bool, ASCEMU_MAX_MIN),
                on_registers() ? flat_tmp(shape.GetShapeSize(), 4) : elementwise_tmp(2, shape.GetShapeSize(), 4))

ASCEMU_REDUCE_SIZES(ReduceSum, true) ASCEMU_REDUCE_SIZES(ReduceMean, true) ASCEMU_REDUCE_SIZES(ReduceProd, false)
ASCEMU_REDUCE_SIZES(ReduceMax, false) ASCEMU_REDUCE_SIZES(ReduceMin, false) ASCEMU_REDUCE_SIZES(ReduceAny, false)
ASCEMU_REDUCE_SIZES(ReduceAll, false)
// One element for each repeat.
ASCEMU_TMP_SIZE(GetSumMaxMinTmpSize, (uint32_t n, uint32_t bytes, bool, ASCEMU_MAX_MIN),
                rowwise_tmp({1, ascemu::ceil_div(n * bytes, ascemu::kRepeatBytes)}, bytes, 0))
ASCEMU_TMP_SIZE(GetMeanMaxMinTmpSize, (uint32_t n, uint32_t bytes, uint32_t sum_bytes, bool, ASCEMU_MAX_MIN),
                rowwise_tmp({1, bytes == sum_bytes ? 0 : n}, sum_bytes, ascemu::kBlockBytes))
inline void GetMeanTmpBufferFactorSize(uint32_t, ASCEMU_FACTOR) { ascemu::host::give_factor(1, nodes, extra); }

ASCEMU_TMP_SIZE(GetBroadCastMaxMinTmpSize, (ASCEMU_PLATFORM platform, const TensorShape& src, const TensorShape& dst,
                                            uint32_t, bool, ASCEMU_MAX_MIN), broadcast_tmp(platform, src, dst))
ASCEMU_TMP_SIZE(GetPadMaxMinTmpSize, (const TensorShape& shape, uint32_t bytes, ASCEMU_MAX_MIN),
                elementwise_tmp(2, shape.GetShapeSize(), bytes))
ASCEMU_TMP_SIZE(GetUnPadMaxMinTmpSize, (ASCEMU_PLATFORM, const TensorShape&, uint32_t, ASCEMU_MAX_MIN), TmpSize{})
ASCEMU_TMP_SIZE(GetTransposeMaxMinTmpSize, (const TensorShape&, uint32_t bytes, uint32_t scene, ASCEMU_MAX_MIN),
                scene <= 6 ? flat_tmp(256, bytes) : TmpSize{})
inline bool GetConfusionTransposeMaxMinTmpSize(const TensorShape& shape, uint32_t bytes, uint32_t scene, ASCEMU_MAX_MIN) {
  return GetTransposeMaxMinTmpSize(shape, bytes, scene, most, least);
}
ASCEMU_TMP_SIZE(GetTransDataMaxMinTmpSize, (ASCEMU_PLATFORM, const TensorShape&, const TensorShape& dst, TensorDataType,
                                            const TransDataConfig&, ASCEMU_MAX_MIN),
                rowwise_tmp({1, static_cast<uint32_t>(dst.GetShapeSize())}, 2, 0))

ASCEMU_SELECT_SIZES(Select) ASCEMU_SELECT_SIZES(SelectWithBytesMask)
ASCEMU_MAX_AND_MIN(DropOut, (const TensorShape& shape, uint32_t, bool), halves_tmp(shape))
ASCEMU_TMP_SIZE(GetDropOutMaxMinTmpSize, (const TensorShape& shape, uint32_t, bool, ASCEMU_MAX_MIN), halves_tmp(shape))

inline uint32_t GetConcatTmpSize(ASCEMU_PLATFORM platform, uint32_t count, uint32_t bytes) {
  return platform.GetSocVersion() == platform_ascendc::SocVersion::ASCEND310P ? count * 8 * bytes : 0;
}
inline uint32_t GetSortTmpSize(ASCEMU_PLATFORM platform, uint32_t count, uint32_t bytes) {
  return count * 8 * (platform.GetSocVersion() == platform_ascendc::SocVersion::ASCEND310P ? bytes : 1);
}
ASCEMU_TMP_SIZE(GetSortMaxMinTmpSize, (const TensorShape& shape, TensorDataType, TensorDataType, bool, const SortConfig&,
                                       ASCEMU_MAX_MIN),
                flat_tmp(shape.GetShapeSize(), 4))
ASCEMU_TMP_SIZE(GetTopKMaxMinTmpSize, (ASCEMU_PLATFORM, int32_t inner, int32_t outter, bool, bool, TopKMode mode, bool,
                                       uint32_t, ASCEMU_MAX_MIN),
                mode == TopKMode::TOPK_NSMALL ? flat_tmp(int64_t{inner} * outter, 8) : flat_tmp(inner, 16))
ASCEMU_TMP_SIZE(GetTopKMaxMinTmpSize, (int32_t inner, int32_t, int32_t, bool, bool, TopKMode, bool, TensorDataType,
                                       const TopKConfig&, ASCEMU_MAX_MIN), flat_tmp(inner, 4))

ASCEMU_TMP_SIZE(GetAscendQuantMaxMinTmpSize, (const TensorShape& shape, uint32_t, ASCEMU_MAX_MIN), halves_tmp(shape))
ASCEMU_TMP_SIZE(GetAscendDequantMaxMinTmpSize, (const TensorShape& shape, uint32_t, ASCEMU_MAX_MIN), halves_tmp(shape))
// Only bfloat16_t results go through floats, a row at a time.
ASCEMU_MAX_AND_MIN(AscendAntiQuant, (const TensorShape& shape, const TensorShape&, bool, TensorDataType, TensorDataType to),
                   flat_tmp(rows_of(shape).columns, to == ge::DT_BF16 ? 4 : 0))
ASCEMU_TMP_SIZE(GetAscendAntiQuantMaxMinTmpSize, (const TensorShape& shape, const TensorShape&, bool, TensorDataType,
                                                  TensorDataType to, ASCEMU_MAX_MIN),
                flat_tmp(rows_of(shape).columns, to == ge::DT_BF16 ? 4 : 0))
ASCEMU_TMP_SIZE(GetQuantizeMaxMinTmpSize, (const TensorShape&, uint32_t, ASCEMU_MAX_MIN), TmpSize{})
ASCEMU_TMP_SIZE(GetDequantizeMaxMinTmpSize, (const TensorShape&, uint32_t, ASCEMU_MAX_MIN), TmpSize{})
ASCEMU_TMP_SIZE(GetAntiQuantizeMaxMinTmpSize, (const TensorShape&, const TensorShape&, bool, TensorDataType,
                                               TensorDataType, ASCEMU_MAX_MIN), TmpSize{})
inline void GetAscendQuantTmpBufferFactorSize(ASCEMU_FACTOR) { ascemu::host::give_factor(2, nodes, extra); }
inline void GetAscendDequantTmpBufferFactorSize(const TensorShape&, ASCEMU_FACTOR) {
  ascemu::host::give_factor(1, nodes, extra);
}
inline void GetAscendAntiQuantTmpBufferFactorSize(const TensorShape&, const TensorShape&, bool, TensorDataType,
                                                  TensorDataType, ASCEMU_FACTOR) {
  nodes = extra = 0;
}
inline void GetQuantizeTmpBufferFactorSize(ASCEMU_FACTOR) { nodes = extra = 0; }
inline void GetDequantizeTmpBufferFactorSize(const TensorShape&, ASCEMU_FACTOR) { nodes = extra = 0; }
inline void GetAntiQuantizeTmpBufferFactorSize(const TensorShape&, const TensorShape&, TensorDataType, TensorDataType,
                                               ASCEMU_FACTOR) {
  nodes = extra = 0;
}

}  // namespace AscendC
// clang-format on

#undef ASCEMU_MAX_MIN
#undef ASCEMU_FACTOR
#undef ASCEMU_PLATFORM
#undef ASCEMU_SIZES_OF
#undef ASCEMU_SIZES
#undef ASCEMU_PLATFORM_SIZES
#undef ASCEMU_TMP_SIZE
#undef ASCEMU_MAX_AND_MIN
#undef ASCEMU_REDUCE_SIZES
#undef ASCEMU_SELECT_SIZES
