// y is each row of x, divided by the row's sum. It has one slip, for docs/tutorial.md to find.

#include "kernel_operator.h"

using namespace AscendC;

class Shares {
 public:
  __aicore__ void Init(GM_ADDR x, GM_ADDR y, uint32_t columns) {
    columns_ = columns;
    x_gm_.SetGlobalBuffer((__gm__ float*)x);
    y_gm_.SetGlobalBuffer((__gm__ float*)y);
    pipe_.InitBuffer(arena_, 4 * columns * sizeof(float));
  }

  __aicore__ void Row(uint32_t index) {
    LocalTensor<float> row = arena_.Get<float>();
    LocalTensor<float> out = row[columns_];
    LocalTensor<float> work = row[2 * columns_];
    LocalTensor<float> sum = row[3 * columns_];
    DataCopy(row, x_gm_[index * columns_], columns_);
    PipeBarrier<PIPE_ALL>();

    const uint32_t count = columns_ - 1;
    ReduceSum(sum, row, work, count);
    PipeBarrier<PIPE_ALL>();
    const float scale = 1 / sum.GetValue(0);
    Muls(out, row, scale, columns_);
    PipeBarrier<PIPE_ALL>();
    DataCopy(y_gm_[index * columns_], out, columns_);
    PipeBarrier<PIPE_ALL>();
  }

 private:
  TPipe pipe_;
  TBuf<TPosition::VECCALC> arena_;
  GlobalTensor<float> x_gm_, y_gm_;
  uint32_t columns_;
};

__global__ __vector__ void shares(GM_ADDR x, GM_ADDR y, uint32_t rows, uint32_t columns) {
  Shares op;
  op.Init(x, y, columns);
  for (uint32_t i = 0; i < rows; ++i) op.Row(i);
}
