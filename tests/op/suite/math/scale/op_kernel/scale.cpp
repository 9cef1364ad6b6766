#include "kernel_operator.h"
#include "scale_tiling.h"

#define PLAIN_KEY 0
constexpr uint64_t kBrokenKey = 7UL;

// y = factor * x.
extern "C" __global__ __aicore__ void scale(GM_ADDR x, GM_ADDR rows, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  using namespace AscendC;
  GET_TILING_DATA_WITH_STRUCT(ScaleTiling, data, tiling);
#if TILING_KEY_VAR == 7
  if (TILING_KEY_IS(kBrokenKey)) no_such_function();
#endif
  if (!TILING_KEY_IS(PLAIN_KEY)) return;
  TPipe pipe;
  TBuf<> buffer;
  pipe.InitBuffer(buffer, 16384);
  const LocalTensor<float> tile = buffer.Get<float>();
  GlobalTensor<float> from, to;
  from.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(x));
  to.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(y));
  DataCopy(tile, from, data.count);
  PipeBarrier<PIPE_ALL>();
  Muls(tile, tile, data.factor, data.count);
  PipeBarrier<PIPE_ALL>();
  if (data.slip == Slip::Value) tile.SetValue(3, 99);
  for (float step = 0; data.slip == Slip::Endless; ++step) Adds(tile, tile, step, data.count);
  PipeBarrier<PIPE_ALL>();
  DataCopy(to[data.slip == Slip::Overrun ? 4096 : 0], tile, data.count);
}
