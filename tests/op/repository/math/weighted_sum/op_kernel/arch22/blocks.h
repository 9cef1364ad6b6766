#pragma once

#include "../../inc/block.h"

__aicore__ inline AscendC::GlobalTensor<float> block_at(__gm__ void* address) {
  AscendC::GlobalTensor<float> tensor;
  tensor.SetGlobalBuffer(static_cast<__gm__ float*>(address), kBlockFloats);
  return tensor;
}
