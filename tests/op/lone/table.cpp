#include "kernel_operator.h"

const __gm__ int32_t kSquares[16] = {0, 1, 4, 9, 16, 25, 36, 49, 64, 81, 100, 121, 144, 169, 196, 225};

extern "C" __global__ __vector__ void table(GM_ADDR y) {
  AscendC::GlobalTensor<int32_t> from, to;
  from.SetGlobalBuffer((__gm__ int32_t*)kSquares + 8);
  to.SetGlobalBuffer((__gm__ int32_t*)y);
  AscendC::LocalTensor<int32_t> local(AscendC::TPosition::VECCALC, 0, 8);
  AscendC::DataCopy(local, from, 8);
  AscendC::PipeBarrier<PIPE_ALL>();
  AscendC::DataCopy(to, local, 8);
}
