#pragma once

#include "isa/kernel/copy/intrinsics.h"
#include "isa/kernel/copy/params.h"
#include "isa/kernel/cube/fixpipe_params.h"
#include "isa/kernel/cube/intrinsics.h"
#include "isa/kernel/cube/load_3d.h"
#include "isa/kernel/cube/mmad.h"
#include "isa/kernel/reorder/reduce.h"
#include "isa/kernel/system/constants.h"
#include "isa/kernel/vector/lane_intrinsics.h"
#include "isa/kernel/vector/mask.h"

// Names from behind the vendor's public headers, which the attention and convolution kernels reach for.

// These tell the vendor's auto sync which pipes a function uses. Ours sees its instructions.
#define __inout_pipe__(...)
#define __in_pipe__(...)
#define __out_pipe__(...)

// This only tells the vendor's build to make a second binary.
#define ENABLE_DETERMINISTIC()
#define ASSERT_MSG(...) ascendc_assert(__VA_ARGS__)

// The values of a unit flag, as the vendor's compiler names them.
inline constexpr uint8_t UFMode0 = 0, UFMode1 = 1, UFMode2 = 2, UFMode3 = 3;

#define L0AUF_SIZE static_cast<int>(::ascemu::shim::kTarget.bytes[::ascemu::Space::L0A])
#define L0BUF_SIZE static_cast<int>(::ascemu::shim::kTarget.bytes[::ascemu::Space::L0B])

namespace AscendC {

inline constexpr int32_t AIC_TYPE = AIC;
inline constexpr int32_t AIV_TYPE = AIV;

inline constexpr uint32_t FLOAT_NUM_PER_BLK = ONE_BLK_FLOAT_NUM;
inline constexpr uint32_t HALF_NUM_PER_BLK = ONE_BLK_HALF_NUM;
inline constexpr uint32_t SCALAR_STACK_DEPTH = 8;
inline constexpr uint8_t SOFTMAX_BASIC_TILE_NUM = 8;
inline constexpr uint32_t SOFTMAX_SHAPE_NZ_BASIC_COUNT = ascemu::kFractalRows;

// The bounds and the factor of the library's Tanh.
inline constexpr float FP32_MIN_V2 = -8.8F, FP32_MAX_V2 = 8.8F, DOUBLE_X = 2;

struct ReduceLastND {
  uint32_t originalSrcM, originalSrcK, srcM, srcK, dstM, dstK;
};

inline constexpr uint32_t DROPOUT_MODE_BYTE_MISALIGN = 1;
inline constexpr uint32_t DROPOUT_MODE_BYTE_ALIGN = 2;
inline constexpr uint32_t DROPOUT_MODE_BIT_ALIGN = 3;
inline constexpr uint32_t DROPOUT_MODE_BIT_MISALIGN = 4;

// Prepares for DropOut with isInitBitMode. Ours sets up its own selection in every call.
template <class... Scratch>
void DropOutBitModeInit(const Scratch&... /*scratch*/) {
  ResetMask();
}

template <class... Operands>
void MmadImpl(const Operands&... operands) {
  Mmad(operands...);
}

template <class T, class Params>
void LoadDataImpl(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Params& params) {
  LoadData(dst, src, params);
}

template <class T, const IsResetLoad3dConfig& config, class Params>
void LoadDataImpl(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Params& params) {
  LoadData<T, config>(dst, src, params);
}

template <class T, class... RepeatsAndStrides>
void BlockReduceMaxIntrinsicsImpl(T* dst, T* src, RepeatsAndStrides... layout) {
  vcgmax(dst, src, layout...);
}

template <class T, class... RepeatsAndStrides>
void BlockReduceSumIntrinsicsImpl(T* dst, T* src, RepeatsAndStrides... layout) {
  vcgadd(dst, src, layout...);
}

template <class T>
void DuplicateImpl(T* dst, ascemu::shim::ScalarOf<T> value, int32_t count) {
  SetMaskCount();
  set_vector_mask(0, count);
  vector_dup(dst, value, 1, 1, 1, ascemu::kBlocksPerRepeat, 0);
  SetMaskNorm();
  ResetMask();
}

namespace Impl {
inline constexpr FixpipeConfig CFG_ROW_MAJOR_UB{CO2Layout::ROW_MAJOR, true};
inline constexpr FixpipeConfig CFG_NZ_UB{CO2Layout::NZ, true};
}  // namespace Impl

template <class T>
void DataCopyUB2L1Impl(T* dst, T* src, const DataCopyParams& params) {
  if constexpr (ascemu::shim::kOnVector) {
    copy_ubuf_to_cbuf(dst, src, 0, params.blockCount, params.blockLen, params.srcStride, params.dstStride);
  }
}

template <class T, uint8_t kSubBlock = 0>
void CopyCbufToUbuf(T* dst, T* src, uint16_t bursts, uint16_t blocks, uint16_t src_gap, uint16_t dst_gap) {
  if constexpr (ascemu::shim::kOnCube) copy_cbuf_to_ubuf(dst, src, kSubBlock, bursts, blocks, src_gap, dst_gap);
}

inline void SetNdParaImpl(uint64_t config) {
  if constexpr (ascemu::shim::kOnCube) set_nd_para(config);
}

}  // namespace AscendC
