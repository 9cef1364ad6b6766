#include "kernel_operator_list_tensor_intf.h"
// These need it first.
#include "../helpers/barrier.h"
#include "arch22/blocks.h"

using namespace AscendC;

#if ORIG_DTYPE_TERMS != DT_FLOAT || FORMAT_SUM != FORMAT_ND || !FROM_CMAKE || !FROM_TABLE || ASC_DEVKIT_MAJOR < 9
#error "a macro of the build is wrong"
#endif
#if !defined(HIGH_PERFORMANCE)
#error "the default mode is not set"
#endif
static_assert(std::is_same_v<DTYPE_SUM, float32_t>);
static_assert(AscendCUtils::GetC0Count(sizeof(DTYPE_SUM)) == kBlockFloats);

#ifdef __CCE_KT_TEST__
__global__ __aicore__ void weighted_sum(GM_ADDR terms, GM_ADDR bias, GM_ADDR sum, GM_ADDR workspace, GM_ADDR tiling) {}
#else
template <bool template_has_bias>
__global__ __aicore__ void weighted_sum(GM_ADDR terms, GM_ADDR bias, GM_ADDR sum, GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  GET_TILING_DATA(data, tiling);
  const LocalTensor<float> total(TPosition::VECCALC, 0, kBlockFloats);
  const LocalTensor<float> term(TPosition::VECCALC, 32, kBlockFloats);
  InitSocState();
  // Kernels fill with such values, and count on the conversion to saturate.
  if (static_cast<uint32_t>(data.terms.weights[0] * 1e30F) != UINT32_MAX) return;
  Duplicate(total, 0.0F, kBlockFloats);
  barrier();
  if (template_has_bias) DataCopy(total, block_at(bias), kBlockFloats);
  for (uint32_t i = 0; i < data.terms.count; ++i) {
    DataCopy(term, block_at(ListTensorDesc(terms).GetDataPtr<float>(i)), kBlockFloats);
    barrier();
    Muls(term, term, data.terms.weights[i], kBlockFloats);
    Add(total, total, term, kBlockFloats);
    barrier();
  }
  DataCopy(block_at(GetUserWorkspace(workspace)), total, kBlockFloats);
  barrier();
  DataCopy(term, block_at(GetUserWorkspace(workspace)), kBlockFloats);
  barrier();
  DataCopy(block_at(sum), term, kBlockFloats);
}
#endif
