#include "kernel_operator.h"

// A name that only dav-3510 takes.
using complex64 = uint64_t;

struct ScaleTiling {
  uint32_t count;
  struct {
    float factors[2];
  } by_block;
};

// Each block scales `count` floats by its own factor.
extern "C" __global__ __vector__ void scale(__gm__ float* x, GM_ADDR y, float offset, GM_ADDR tiling) {
  using namespace AscendC;
  GET_TILING_DATA_WITH_STRUCT(ScaleTiling, data, tiling);
  GlobalTensor<float> from, to;
  from.SetGlobalBuffer(x + GetBlockIdx() * data.count);
  to.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(y) + GetBlockIdx() * data.count);
  const LocalTensor<float> tile(TPosition::VECCALC, 0, data.count);
  InitSocState();
  DataCopy(tile, from, data.count);
  PipeBarrier<PIPE_ALL>();
  Muls(tile, tile, data.by_block.factors[GetBlockIdx()], data.count);
  Adds(tile, tile, offset, data.count);
  PipeBarrier<PIPE_ALL>();
  DataCopy(to, tile, data.count);
}

// Projects keep such leftovers, which the vendor's build of an operator does not compile.
template <int kMode>
void old_kernel(GM_ADDR x);
void old_launcher(GM_ADDR x) { old_kernel<<<1, nullptr, nullptr>>>(x); }
