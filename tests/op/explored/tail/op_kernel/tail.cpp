#include "kernel_operator.h"
#include "tail_tiling.h"

using namespace AscendC;

// y = x + bias. Rows of several tiles lack a barrier.
extern "C" __global__ __aicore__ void tail(GM_ADDR x, GM_ADDR bias, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY)
  GET_TILING_DATA_WITH_STRUCT(TailTiling, data, tiling);
  const LocalTensor<float> sum(TPosition::VECCALC, 0, kTile), term(TPosition::VECCALC, kTile * sizeof(float), kTile);
  GlobalTensor<float> x_gm, bias_gm, y_gm;
  x_gm.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(x));
  bias_gm.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(bias));
  y_gm.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(y));
  for (uint32_t row = 0; row < data.rows; ++row) {
    for (uint32_t column = 0; column < data.columns; column += kTile) {
      const uint32_t count = data.columns - column < kTile ? data.columns - column : kTile;
      const DataCopyExtParams run(1, count * sizeof(float), 0, 0, 0);
      DataCopyPad(sum, x_gm[row * data.columns + column], run, {});  // the load
      DataCopyPad(term, bias_gm[column], run, {});
      PipeBarrier<PIPE_ALL>();
      Add(sum, sum, term, count);
      PipeBarrier<PIPE_ALL>();
      DataCopyPad(y_gm[row * data.columns + column], sum, run);
    }
    if (TILING_KEY_IS(1) || TILING_KEY_IS(2)) PipeBarrier<PIPE_ALL>();
    if (data.rows > 64) {
      Duplicate(sum, 0.0F, kTile);  // never
    }
  }
}
