#pragma once

#include "isa/kernel/tensor.h"
#include "isa/library/matmul/modules.h"
#include "isa/library/matmul/setup.h"

// The template arguments of a Matmul object.

namespace AscendC {

using ::BatchMode;
using ::CubeFormat;
using ::LayoutMode;
using ::MatmulApiStaticTiling;
using ::MatmulConfig;

template <TPosition position, CubeFormat stored_as, class Element, bool transposed = false,
          LayoutMode batch_layout = LayoutMode::NONE, bool shared = false, TPosition source = TPosition::GM>
struct MatmulType {
  using T = Element;
  static constexpr TPosition pos = position;
  static constexpr CubeFormat format = stored_as;
  static constexpr bool isTrans = transposed;
  static constexpr LayoutMode layout = batch_layout;
  static constexpr bool ibShare = shared;
  static constexpr TPosition srcPos = source;
};

template <TPosition position, TPosition index_position, CubeFormat stored_as, class Element, bool transposed = false,
          LayoutMode batch_layout = LayoutMode::NONE, bool shared = false>
struct SparseMatmulType : MatmulType<position, stored_as, Element, transposed, batch_layout, shared> {
  static constexpr TPosition indexPosition = index_position;
};

template <TPosition position, TPosition scale_position, CubeFormat stored_as, class Element, bool transposed = false,
          TPosition source = TPosition::GM, CubeFormat scales_stored_as = stored_as,
          bool scales_transposed = transposed, TPosition scale_source = source,
          LayoutMode batch_layout = LayoutMode::NONE, bool shared = false>
struct MatmulTypeWithScale : MatmulType<position, stored_as, Element, transposed, batch_layout, shared, source> {
  static constexpr TPosition scalePosition = scale_position;
  static constexpr CubeFormat scaleFormat = scales_stored_as;
  static constexpr bool isScaleTrans = scales_transposed;
  static constexpr TPosition srcScalePos = scale_source;
};

template <class T>
struct GetMmDstType {
  using Type = std::conditional_t<ascemu::is_float(ascemu::shim::kDType<T>), float, int32_t>;
};

template <class T>
using GetDstType = GetMmDstType<T>;

struct DataCopyOutParams {
  uint16_t cBurstNum = 0;
  uint16_t burstLen = 0;
  uint16_t srcStride = 0;
  uint32_t dstStride = 0;
  uint16_t oriNSize = 0;
  bool enUnitFlag = false;
  uint64_t quantScalar = 0;
  uint64_t cbufWorkspaceAddr = 0;
};

template <void (*copy_out)(const void*, const LocalTensor<int8_t>&, const void*, uint64_t, uint64_t) = nullptr,
          void (*copy_a)(const LocalTensor<int8_t>&, const void*, int, int, int, int, uint64_t, uint64_t) = nullptr,
          void (*copy_b)(const LocalTensor<int8_t>&, const void*, int, int, int, int, uint64_t, uint64_t) = nullptr>
struct MatmulCallBackFunc {
  static constexpr auto DataCopyOut = copy_out;
  static constexpr auto CopyA1 = copy_a;
  static constexpr auto CopyB1 = copy_b;
};

namespace Impl {

inline constexpr int32_t QUEUE_DEPTH = 1;
inline constexpr int32_t L1_SIZE = ascemu::shim::kTarget.bytes[ascemu::Space::L1];

namespace Detail {

#define ASCEMU_MATMUL_POLICY(Name, which)                                    \
  template <const auto&, class...>                                           \
  struct Name : ascemu::mm::StockModules {                                   \
    static constexpr ascemu::mm::Policy kPolicy = ascemu::mm::Policy::which; \
  };
ASCEMU_MATMUL_POLICY(MatmulPolicy, Plain)
ASCEMU_MATMUL_POLICY(MatmulWithScalePolicy, Plain)
ASCEMU_MATMUL_POLICY(NBuffer33MatmulPolicy, Plain)
ASCEMU_MATMUL_POLICY(TrianUpperMatmulPolicy, UpperTriangle)
ASCEMU_MATMUL_POLICY(TrianLowerMatmulPolicy, LowerTriangle)
ASCEMU_MATMUL_POLICY(SplitMMatmulPolicy, SplitRows)
ASCEMU_MATMUL_POLICY(SplitNMatmulPolicy, SplitColumns)
#undef ASCEMU_MATMUL_POLICY

}  // namespace Detail
}  // namespace Impl

// Double buffers wherever they fit, and as deep a step along k as L1 allows.
template <class A, class B, class C, class Bias>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(const MatmulConfig& config, int32_t l1_bytes = Impl::L1_SIZE) {
  using namespace ascemu;
  MatmulApiStaticTiling tiling;
  tiling.cfg = config;
  if (config.singleCoreM != 0) tiling.singleCoreM = config.singleCoreM;
  if (config.singleCoreN != 0) tiling.singleCoreN = config.singleCoreN;
  if (config.singleCoreK != 0) tiling.singleCoreK = config.singleCoreK;
  if (config.basicM == 0 || config.basicN == 0 || config.basicK == 0) return tiling;

  tiling.baseM = config.basicM, tiling.baseN = config.basicN, tiling.baseK = config.basicK;
  const int64_t a_bytes = ascemu::mm::bytes_in(int64_t{tiling.baseM} * tiling.baseK, shim::kDType<typename A::T>);
  const int64_t b_bytes = ascemu::mm::bytes_in(int64_t{tiling.baseN} * tiling.baseK, shim::kDType<typename B::T>);
  const auto buffers = [](int64_t bytes, int64_t room) { return 2 * bytes <= room ? 2 : 1; };
  tiling.dbL0A = buffers(a_bytes, shim::kTarget.bytes[Space::L0A]);
  tiling.dbL0B = buffers(b_bytes, shim::kTarget.bytes[Space::L0B]);
  tiling.dbL0C = buffers(int64_t{tiling.baseM} * tiling.baseN * kSumBytes, shim::kTarget.bytes[Space::L0C]);

  const int64_t room = l1_bytes - (config.enableSetBias ? tiling.baseN * sizeof(typename Bias::T) : 0);
  const int32_t panels = buffers(a_bytes + b_bytes, room);
  int64_t steps = room / (panels * (a_bytes + b_bytes));
  if (config.singleCoreK != 0 && steps * tiling.baseK > config.singleCoreK)
    steps = ceil_div(config.singleCoreK, config.basicK);
  tiling.stepM = tiling.stepN = 1;
  tiling.stepKa = tiling.stepKb = steps > 0 ? steps : 1;
  tiling.depthA1 = tiling.depthB1 = panels * tiling.stepKa;
  tiling.isBias = config.enableSetBias;
  if (config.singleCoreM != 0) tiling.iterateOrder = config.iterateOrder == IterateOrder::ORDER_N;
  return tiling;
}

}  // namespace AscendC

namespace ascemu::mm {

template <class Type, class = void>
inline constexpr bool kIsSparse = false;
template <class Type>
inline constexpr bool kIsSparse<Type, std::void_t<decltype(Type::indexPosition)>> = true;
template <class Type, class = void>
inline constexpr bool kIsScaled = false;
template <class Type>
inline constexpr bool kIsScaled<Type, std::void_t<decltype(Type::scalePosition)>> = true;

template <class Type>
constexpr MatrixKind kind_of() {
  MatrixKind kind{shim::space_of(Type::pos),
                  Type::format,
                  shim::kDType<typename Type::T>,
                  Type::isTrans,
                  Type::layout,
                  Type::ibShare};
  if constexpr (kIsSparse<Type>) kind.companion = Companion::SparseIndex;
  if constexpr (kIsScaled<Type>) kind.companion = Companion::Scales, kind.scale_format = Type::scaleFormat;
  return kind;
}

constexpr MatmulApiStaticTiling constants_of(const MatmulApiStaticTiling& tiling) { return tiling; }
constexpr MatmulApiStaticTiling constants_of(const MatmulConfig& config) {
  MatmulApiStaticTiling tiling;
  tiling.cfg = config;
  return tiling;
}

template <auto copy, AscendC::TPosition position>
void call_copy_in(const Ref& l1, uint32_t bytes, const void* gm, int row, int column, int height, int width,
                  uint64_t info, uint64_t data) {
  copy(AscendC::LocalTensor<int8_t>(position, l1.offset, bytes), gm, row, column, height, width, info, data);
}

template <auto copy_out>
void call_copy_out(const FixpipeCopy& copy, uint64_t info, uint64_t data) {
  AscendC::DataCopyOutParams params;
  params.cBurstNum = ceil_div(copy.n, kStripColumns);
  params.burstLen = copy.m * kStripRowBytes / kBlockBytes;
  params.srcStride = (copy.src_stride - copy.m) * kStripRowBytes / kBlockBytes;
  params.dstStride = copy.dst_stride;
  params.oriNSize = copy.n;
  params.quantScalar = copy.parameter;
  params.cbufWorkspaceAddr = copy.parameters.offset;
  const AscendC::LocalTensor<int8_t> sums(AscendC::TPosition::CO1, copy.src.offset,
                                          params.cBurstNum * copy.src_strip_bytes());
  copy_out(reinterpret_cast<const void*>(ascemu_gm_base + copy.dst.offset), sums, &params, info, data);
}

template <class Functions>
constexpr Callbacks callbacks_of() {
  Callbacks callbacks;
  if constexpr (Functions::DataCopyOut != nullptr) callbacks.c = call_copy_out<Functions::DataCopyOut>;
  if constexpr (Functions::CopyA1 != nullptr) callbacks.a = call_copy_in<Functions::CopyA1, AscendC::TPosition::A1>;
  if constexpr (Functions::CopyB1 != nullptr) callbacks.b = call_copy_in<Functions::CopyB1, AscendC::TPosition::B1>;
  return callbacks;
}

}  // namespace ascemu::mm
