#pragma once

#include "isa/kernel/memory/layout.h"
#include "isa/kernel/reorder/transpose.h"
#include "isa/library/api/lower.h"
#include "isa/library/rearrange.h"

namespace ascemu::library {

inline void transpose_by_tiling(const Move& move, AscendC::TransposeType type, const ConfusionTransposeTiling& tiling) {
  const bool moves_heads = type < AscendC::TransposeType::TRANSPOSE_ND2ND_ONLY;
  if (moves_heads && tiling.param17 != kHeadsTilingMark)
    shim::unsupported("a ConfusionTransposeTiling filled in by hand");
  transpose(move, static_cast<uint32_t>(type),
            {tiling.param0, tiling.param1, tiling.param2, moves_heads ? tiling.param3 : 1});
}

template <class Layout>
void trans_data_of(const Move& move, const Layout& plain, AscendC::DataFormat other, bool to_plain) {
  const auto& [n, c, d, h, w] = plain.GetShape();
  const int64_t shape[] = {int64_t(n), int64_t(c), int64_t(d), int64_t(h), int64_t(w)};
  const bool fractal = other == AscendC::DataFormat::FRACTAL_Z_3D;
  if (!fractal && other != AscendC::DataFormat::NDC1HWC0) {
    shim::fail(FindingKind::BadOperand, "", "TransData converts between NCDHW and either NDC1HWC0 or FRACTAL_Z_3D");
  }
  trans_data(move, shape, fractal, to_plain);
}

}  // namespace ascemu::library

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names in declarations.
// clang-format off
#define ASCEMU_BROADCAST(Name)                                                                                \
  template <class T, int32_t dim, int32_t axis, bool isReuseSource = false>                                   \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* dstShape,                   \
            const uint32_t* srcShape, const LocalTensor<uint8_t>& tmp)                                        \
    ASCEMU_LIBRARY_BODY(broadcast({operand(tmp), operand(dst), operand(src)}, dim, dstShape, srcShape))       \
  template <class T, int32_t dim, int32_t axis, bool isReuseSource = false>                                   \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* dstShape,                   \
            const uint32_t* srcShape)                                                                         \
    ASCEMU_LIBRARY_BODY(broadcast({{}, operand(dst), operand(src)}, dim, dstShape, srcShape))                 \
  template <class T, int constRank = -1, uint32_t* constDstShape = nullptr, uint32_t* constSrcShape = nullptr, \
            bool constSrcInnerPad = false>                                                                    \
  ASCEMU_ONLY_3510 void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* /*dstShape*/, \
                             const uint32_t* /*srcShape*/, const BroadcastTiling* tiling)                     \
    ASCEMU_LIBRARY_BODY(broadcast({{}, operand(dst), operand(src)}, tiling->oriRank, tiling->oriDstShape,     \
                                  tiling->oriSrcShape))

#define ASCEMU_TRANSPOSE(Name)                                                                                \
  ASCEMU_OPTIONAL_TMP((template <class T> void Name), (const LocalTensor<T>& dst, const LocalTensor<T>& src), \
    (TransposeType type, const ConfusionTransposeTiling& tiling),                                             \
    transpose_by_tiling({tmp, operand(dst), operand(src)}, type, tiling))

namespace AscendC {

struct BroadcastTiling {
  uint32_t oriRank;
  uint32_t rank;
  uint32_t dstSize;
  uint32_t srcSize;
  uint32_t loopNum = 0;
  uint32_t oriSrcShape[ascemu::library::kMaxBroadcastRank];
  uint32_t oriDstShape[ascemu::library::kMaxBroadcastRank];
};

template <class T, int constRank = -1, uint32_t* constDstShape = nullptr, uint32_t* constSrcShape = nullptr>
ASCEMU_ONLY_3510 void GetBroadcastTilingInfo(uint32_t rank, const uint32_t* dstShape, const uint32_t* srcShape,
                                             bool /*srcInnerPad*/, BroadcastTiling& tiling) {
  tiling = {rank, rank, 1, 1};
  for (uint32_t axis = 0; axis < rank && axis < ascemu::library::kMaxBroadcastRank; ++axis) {
    tiling.dstSize *= tiling.oriDstShape[axis] = dstShape[axis];
    tiling.srcSize *= tiling.oriSrcShape[axis] = srcShape[axis];
  }
}

ASCEMU_BROADCAST(Broadcast) ASCEMU_BROADCAST(BroadCast)
ASCEMU_TRANSPOSE(Transpose) ASCEMU_TRANSPOSE(ConfusionTranspose)

struct PadParams {
  constexpr PadParams(uint16_t left = 0, uint16_t right = 0, int32_t value = 0)
      : leftPad(left), rightPad(right), padValue(value) {}

  uint16_t leftPad;
  uint16_t rightPad;
  int32_t padValue;
};
struct UnPadParams {
  constexpr UnPadParams(uint16_t left = 0, uint16_t right = 0) : leftPad(left), rightPad(right) {}

  uint16_t leftPad;
  uint16_t rightPad;
};

ASCEMU_OPTIONAL_TMP((template <class T> void Pad),
  (const LocalTensor<T>& dst, const LocalTensor<T>& src, const PadParams& params), (const PadTiling& tiling),
  pad({tmp, operand(dst), operand(src)}, tiling.srcHeight, tiling.srcWidth, tiling.srcOriWidth, params.leftPad,
      params.rightPad, operand_as<T>(params.padValue)))

ASCEMU_OPTIONAL_TMP((template <class T> void UnPad),
  (const LocalTensor<T>& dst, const LocalTensor<T>& src, const UnPadParams& params), (const UnPadTiling& tiling),
  unpad({tmp, operand(dst), operand(src)}, tiling.srcHeight, tiling.srcWidth, params.rightPad))

template <class T, class U>
struct TransDataParams {
  T srcLayout;
  U dstLayout;
};

ASCEMU_OPTIONAL_TMP((template <const TransDataConfig& config, class T, class U, class S> ASCEMU_NOT_2002 void TransData),
  (const LocalTensor<T>& dst, const LocalTensor<T>& src), (const TransDataParams<U, S>& params),
  if constexpr (config.srcFormat == DataFormat::NCDHW) {
    trans_data_of({tmp, operand(dst), operand(src)}, params.srcLayout, config.dstFormat, false);
  } else {
    static_assert(config.dstFormat == DataFormat::NCDHW, "one side of TransData must be NCDHW");
    trans_data_of({tmp, operand(dst), operand(src)}, params.dstLayout, config.srcFormat, true);
  })

}  // namespace AscendC
// clang-format on

#undef ASCEMU_BROADCAST
#undef ASCEMU_TRANSPOSE
// NOLINTEND(bugprone-macro-parentheses)
