#include "twice.h"
#include "kernel_operator.h"

extern "C" __global__ __aicore__ void twice(GM_ADDR x, TwiceTiling tiling) {
  using namespace AscendC;
  GlobalTensor<int32_t> share;
  share.SetGlobalBuffer(reinterpret_cast<__gm__ int32_t*>(x) + GetBlockIdx() * tiling.count);
  const LocalTensor<int32_t> tile(TPosition::VECCALC, 0, tiling.count);
  InitSocState();
  DataCopy(tile, share, tiling.count);
  PipeBarrier<PIPE_ALL>();
  Add(tile, tile, tile, tiling.count);
  PipeBarrier<PIPE_ALL>();
  DataCopy(share, tile, tiling.count);
}
