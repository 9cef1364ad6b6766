#pragma once

#include "isa/kernel/round_mode.h"
#include "isa/library/api/lower.h"
#include "isa/library/quantization.h"

// clang-format off
#define ASCEMU_POLICIES PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP
#define ASCEMU_QUANT_SHAPES(Old, New)                                                                   \
  enum class Old##Policy : int32_t { ASCEMU_POLICIES, PER_CHANNEL_PER_GROUP, PER_TOKEN_PER_GROUP };     \
  enum class New##Policy : int32_t { ASCEMU_POLICIES };                                                 \
  struct Old##Param {                                                                                   \
    uint32_t m, n, calCount, groupSize = 0;                                                             \
  };                                                                                                    \
  struct New##Params {                                                                                  \
    uint32_t m, n, groupSize = 0;                                                                       \
  };
// clang-format on

namespace AscendC {

ASCEMU_QUANT_SHAPES(AscendQuant, Quantize)
ASCEMU_QUANT_SHAPES(AscendAntiQuant, AntiQuantize)
ASCEMU_QUANT_SHAPES(AscendDeQuant, Dequantize)

struct AscendQuantConfig {
  constexpr AscendQuantConfig(uint32_t count, uint32_t offsets, uint32_t scales, uint32_t tmp_bytes,
                              bool offset = false, int32_t axis = 1, RoundMode rounding = RoundMode::CAST_RINT)
      : calcCount(count),
        offsetCount(offsets),
        scaleCount(scales),
        workLocalSize(tmp_bytes),
        hasOffset(offset),
        kDim(axis),
        roundMode(rounding) {}
  constexpr AscendQuantConfig(bool offset, int32_t axis = 1, RoundMode rounding = RoundMode::CAST_RINT)
      : AscendQuantConfig(0, 0, 0, 0, offset, axis, rounding) {}

  uint32_t calcCount;
  uint32_t offsetCount;
  uint32_t scaleCount;
  uint32_t workLocalSize;
  bool hasOffset;
  int32_t kDim;
  RoundMode roundMode;
};
inline constexpr AscendQuantConfig ASCEND_QUANT_DEFAULT_CFG{false};

struct QuantizeConfig {
  QuantizePolicy policy;
  bool hasOffset;
  RoundMode roundMode = RoundMode::CAST_RINT;
  int32_t kDim = 1;
};
struct AscendAntiQuantConfig {
  bool hasOffset;
  bool isTranspose;
  int32_t kDim = 1;
};
struct AntiQuantizeConfig {
  AntiQuantizePolicy policy;
  bool hasOffset;
  int32_t kDim = 1;
};
struct AscendDeQuantConfig {
  bool hasOffset;
  int32_t kDim = 1;
};
struct DequantizeConfig {
  DequantizePolicy policy;
  bool hasOffset = false;
  int32_t kDim = 1;
};

struct AntiQuantShapeInfo {
  uint32_t offsetHeight = 0;
  uint32_t offsetWidth = 0;
  uint32_t scaleHeight = 0;
  uint32_t scaleWidth = 0;
};

enum class DeQuantMode : uint8_t { DEQUANT_WITH_SINGLE_ROW, DEQUANT_WITH_MULTI_ROW };
struct DequantParams {
  uint32_t m;
  uint32_t n;
  uint32_t calCount;
};

}  // namespace AscendC

namespace ascemu::library {

// The policies of all the functions have the same numbers.
template <class Policy>
QuantGroups quant_groups(Policy policy, bool along_rows, int64_t size) {
  switch (static_cast<AscendC::QuantizePolicy>(policy)) {
    case AscendC::QuantizePolicy::PER_TENSOR: return {QuantGroups::kAll, QuantGroups::kAll};
    case AscendC::QuantizePolicy::PER_CHANNEL: return {};
    case AscendC::QuantizePolicy::PER_TOKEN: return {1, QuantGroups::kAll};
    case AscendC::QuantizePolicy::PER_GROUP: return along_rows ? QuantGroups{1, size} : QuantGroups{size, 1};
  }
  shim::fail(FindingKind::BadOperand, "", "the policies PER_CHANNEL_PER_GROUP and PER_TOKEN_PER_GROUP are reserved");
}

constexpr int64_t rows_in(int64_t count, int64_t columns) { return columns == 0 ? 0 : count / columns; }

// With a tensor of scales, the source is rows of their number.
inline void quantize_rows(const Operand& tmp, const Operand& dst, const Operand& src, const Operand& scale,
                          const Operand& offset, int64_t columns, int64_t count) {
  if (columns != 0 && count % columns != 0) {
    shim::fail(FindingKind::BadOperand, "", "AscendQuant: calCount must be a multiple of scaleCount");
  }
  quantize({QuantKind::AscendQuant, tmp, dst, src, scale, offset, rows_in(count, columns), columns});
}

// The source is [k, n], or [n, k] if transposed, and its groups lie along k.
template <class Scale>
void antiquantize(const Operand& tmp, const Operand& dst, const Operand& src, const Scale& scale, const Operand& offset,
                  int64_t k, bool transposed, const AscendC::AntiQuantShapeInfo& info) {
  QuantCall call{QuantKind::AscendAntiQuant, tmp, dst, src, operand(scale), offset, 1, src.elements};
  if constexpr (!std::is_constructible_v<float, Scale>) {
    const int64_t n = rows_in(src.elements, k);
    int64_t groups = transposed ? info.scaleWidth : info.scaleHeight;
    if (groups == 0)
      groups =
          scale.GetShapeInfo().shapeDim == 2 ? scale.GetShapeInfo().shape[transposed] : rows_in(call.scale.elements, n);
    // Scales that are powers of two come with groups of 32.
    const int64_t size = call.scale.type == DType::F8E8M0 ? 32 : groups == 0 ? 0 : ceil_div(k, groups);
    call.rows = transposed ? n : k;
    call.columns = transposed ? k : n;
    call.groups = quant_groups(AscendC::QuantizePolicy::PER_GROUP, transposed, size);
  }
  quantize(call);
}

inline void dequantize(const Operand& tmp, const Operand& dst, const Operand& src, const Operand& scale,
                       AscendC::DequantParams shape, AscendC::DeQuantMode mode) {
  const uint32_t block = kBlockBytes / bytes_of(dst.type);
  if (mode == AscendC::DeQuantMode::DEQUANT_WITH_SINGLE_ROW && shape.m == 1 && shape.calCount != 0 &&
      shape.calCount % block == 0 && shape.n % shape.calCount == 0) {
    shape = {shape.n / shape.calCount, shape.calCount, shape.calCount};
  }
  quantize({QuantKind::AscendDequant,
            tmp,
            dst,
            src,
            scale,
            {},
            shape.m,
            shape.calCount,
            {},
            CastMode::Rint,
            shape.n,
            round_up(shape.n, block)});
}

}  // namespace ascemu::library

// clang-format off
// The forms of AscendQuant, for a template head and the element type of dst.
#define ASCEMU_ASCEND_QUANT(head, Dst)                                                                               \
  ASCEMU_QUANT_FORM(head, Dst, (float scale, float offset, int64_t count = ascemu::library::kWholeTensor),           \
                    count == kWholeTensor ? src.GetSize() : count, count == kWholeTensor ? src.GetSize() : count)    \
  ASCEMU_QUANT_FORM(head, Dst, (const LocalTensor<T>& scale, ascemu::shim::ScalarOf<T> offset), scale.GetSize(),     \
                    src.GetSize())                                                                                   \
  ASCEMU_QUANT_FORM(head, Dst, (const LocalTensor<T>& scale, const LocalTensor<T>& offset), scale.GetSize(),         \
                    src.GetSize())                                                                                   \
  ASCEMU_QUANT_FORM(head, Dst, (const LocalTensor<T>& scale, ascemu::shim::ScalarOf<T> offset, uint32_t scaleCount,  \
                                uint32_t count), scaleCount, count)                                                  \
  ASCEMU_QUANT_FORM(head, Dst, (const LocalTensor<T>& scale, const LocalTensor<T>& offset, uint32_t scaleCount,      \
                                uint32_t /*offsetCount*/, uint32_t count), scaleCount, count)
#define ASCEMU_QUANT_FORM(head, Dst, parameters, columns, count)                                                     \
  ASCEMU_OPTIONAL_TMP(head, (const LocalTensor<Dst>& dst, const LocalTensor<T>& src), parameters,                    \
                      quantize_rows(tmp, operand(dst), operand(src), operand(scale), operand(offset), columns, count))

#define ASCEMU_ANTIQUANT(parameters, offset)                                                                         \
  ASCEMU_OPTIONAL_TMP((template <class Src, class Dst, bool isTranspose> void AscendAntiQuant),                      \
    (const LocalTensor<Dst>& dst, const LocalTensor<Src>& src, ASCEMU_UNWRAP parameters),                            \
    (uint32_t k, const AntiQuantShapeInfo& info = {}),                                                               \
    antiquantize(tmp, operand(dst), operand(src), scale, offset, k, isTranspose, info))

#define ASCEMU_DEQUANT(Scale, parameter, ...)                                                                        \
  ASCEMU_OPTIONAL_TMP((template <class Dst, class T, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>        \
                       void AscendDequant),                                                                          \
    (const LocalTensor<Dst>& dst, const LocalTensor<int32_t>& src, const Scale& scale), (parameter),                 \
    dequantize(tmp, operand(dst), operand(src), operand(scale), __VA_ARGS__, mode))

#define ASCEMU_QUANT_TENSORS const LocalTensor<Dst>& dst, const LocalTensor<Src>& src
#define ASCEMU_QUANT_OPERANDS(Name) \
  QuantKind::Name, tmp, operand(dst), operand(src), operand(scale), operand_if(config.hasOffset, offset)

namespace AscendC {

ASCEMU_ASCEND_QUANT((template <class T, bool isReuseSource = false,
                               const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG> void AscendQuant), int8_t)
ASCEMU_ASCEND_QUANT((template <class Dst, class T, bool isReuseSource = false> ASCEMU_ONLY_3510 void AscendQuant), Dst)

ASCEMU_ANTIQUANT((const LocalTensor<Dst>& offset, const LocalTensor<Dst>& scale), operand(offset))
ASCEMU_ANTIQUANT((ascemu::shim::ScalarOf<Dst> offset, ascemu::shim::ScalarOf<Dst> scale), operand(offset))
ASCEMU_ANTIQUANT((const LocalTensor<Dst>& scale), {})
ASCEMU_ANTIQUANT((const LocalTensor<fp8_e8m0_t>& scale), {})
ASCEMU_ANTIQUANT((ascemu::shim::ScalarOf<Dst> scale), {})

ASCEMU_DEQUANT(LocalTensor<T>, DequantParams params, params)
ASCEMU_DEQUANT(T, DequantParams params, params)
ASCEMU_DEQUANT(LocalTensor<T>, int64_t count = ascemu::library::kWholeTensor,
               {1, src.GetSize(), count == kWholeTensor ? scale.GetSize() : static_cast<uint32_t>(count)})

ASCEMU_OPTIONAL_TMP((template <class Dst, class Src, class T, bool isReuseSource, const AscendQuantConfig& config,
                               const AscendQuantPolicy& policy, class Offset> ASCEMU_ONLY_3510 void AscendQuant),
  (ASCEMU_QUANT_TENSORS), (const LocalTensor<T>& scale, const Offset& offset, const AscendQuantParam& para),
  quantize({ASCEMU_QUANT_OPERANDS(AscendQuant), rows_in(para.calCount, para.n), para.n,
            quant_groups(policy, config.kDim == 1, para.groupSize), static_cast<ascemu::CastMode>(config.roundMode)}))

ASCEMU_OPTIONAL_TMP((template <class Dst, class Src, class T, const AscendAntiQuantConfig& config,
                               const AscendAntiQuantPolicy& policy> ASCEMU_ONLY_3510 void AscendAntiQuant),
  (ASCEMU_QUANT_TENSORS, const LocalTensor<T>& scale, const LocalTensor<T>& offset), (const AscendAntiQuantParam& para),
  quantize({ASCEMU_QUANT_OPERANDS(AscendAntiQuant), rows_in(para.calCount, para.n), para.n,
            quant_groups(policy, (config.kDim == 1) != config.isTranspose, para.groupSize)}))

ASCEMU_OPTIONAL_TMP((template <class Dst, class Src, class T, const AscendDeQuantConfig& config,
                               const AscendDeQuantPolicy& policy> ASCEMU_ONLY_3510 void AscendDequant),
  (ASCEMU_QUANT_TENSORS, const LocalTensor<T>& scale, const LocalTensor<T>& /*offset*/), (const AscendDeQuantParam& para),
  quantize({QuantKind::AscendDequant, tmp, operand(dst), operand(src), operand(scale), {}, rows_in(para.calCount, para.n),
            para.n, quant_groups(policy, config.kDim == 1, para.groupSize)}))

ASCEMU_OPTIONAL_TMP((template <const QuantizeConfig& config, class Dst, class Src, class Scale, class Offset>
                     ASCEMU_ONLY_3510 void Quantize),
  (ASCEMU_QUANT_TENSORS), (const Scale& scale, const Offset& offset, const QuantizeParams& params),
  quantize({ASCEMU_QUANT_OPERANDS(Quantize), params.m, params.n,
            quant_groups(config.policy, config.kDim == 1, params.groupSize),
            static_cast<ascemu::CastMode>(config.roundMode)}))

ASCEMU_OPTIONAL_TMP((template <const AntiQuantizeConfig& config, class Dst, class Src, class Scale, class Offset>
                     ASCEMU_ONLY_3510 void AntiQuantize),
  (ASCEMU_QUANT_TENSORS, const Scale& scale, const Offset& offset), (const AntiQuantizeParams& params),
  quantize({ASCEMU_QUANT_OPERANDS(AntiQuantize), params.m, params.n,
            quant_groups(config.policy, config.kDim == 1, params.groupSize)}))

ASCEMU_OPTIONAL_TMP((template <const DequantizeConfig& config, class Dst, class Src, class Scale, class Offset>
                     ASCEMU_ONLY_3510 void Dequantize),
  (ASCEMU_QUANT_TENSORS, const Scale& scale, const Offset& /*offset*/), (const DequantizeParams& params),
  quantize({QuantKind::Dequantize, tmp, operand(dst), operand(src), operand(scale), {}, params.m, params.n,
            quant_groups(config.policy, config.kDim == 1, params.groupSize)}))

}  // namespace AscendC
// clang-format on

#undef ASCEMU_POLICIES
#undef ASCEMU_QUANT_SHAPES
#undef ASCEMU_ASCEND_QUANT
#undef ASCEMU_QUANT_FORM
#undef ASCEMU_ANTIQUANT
#undef ASCEMU_DEQUANT
#undef ASCEMU_QUANT_TENSORS
#undef ASCEMU_QUANT_OPERANDS
