#include "blend_tiling.h"
#include "kernel_operator.h"
#include "kernel_operator_list_tensor_intf.h"

using namespace AscendC;

template <class T>
__aicore__ inline GlobalTensor<T> tensor_at(__gm__ void* address) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(static_cast<__gm__ T*>(address));
  return tensor;
}

extern "C" __global__ __aicore__ void blend(GM_ADDR total, GM_ADDR terms, GM_ADDR scale, GM_ADDR /*steps*/,
                                            GM_ADDR bias, GM_ADDR new_total, GM_ADDR term_count, GM_ADDR workspace,
                                            GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  REGISTER_TILING_DEFAULT(BlendTiling);
  GET_TILING_DATA(plan, tiling);
  ListTensorDesc list(terms);
  GlobalTensor<float> sums = tensor_at<float>(workspace);
  for (uint32_t i = 0; i < plan.elements; ++i) {
    sums.SetValue(i, 0);
    for (uint32_t term = 0; term < plan.terms; ++term)
      sums.SetValue(i, sums.GetValue(i) + list.GetDataPtr<float>(term)[i]);
    const float offset = plan.addend + (plan.has_bias != 0 ? tensor_at<float>(bias).GetValue(i) : 0);
    const float scaled = tensor_at<float>(scale).GetValue(0) * sums.GetValue(i);
    tensor_at<float>(new_total).SetValue(i, tensor_at<float>(total).GetValue(i) + scaled + offset);
  }
  GlobalTensor<int32_t> count = tensor_at<int32_t>(term_count);
  count.SetValue(0, count.GetValue(0) + static_cast<int32_t>(plan.terms));
  DataCacheCleanAndInvalid<float, CacheLine::ENTIRE_DATA_CACHE>(sums);
}
