// y = x + x, tile by tile. It lacks one pair of flags, for docs/tutorial.md to find.

#include "kernel_operator.h"

using namespace AscendC;

constexpr uint32_t kTile = 64;

template <HardEvent kEvent>
__aicore__ void HandOver() {
  SetFlag<kEvent>(EVENT_ID0);
  WaitFlag<kEvent>(EVENT_ID0);
}

__global__ __vector__ void twice(GM_ADDR x, GM_ADDR y) {
  InitSocState();
  GlobalTensor<float> x_gm, y_gm;
  x_gm.SetGlobalBuffer((__gm__ float*)x);
  y_gm.SetGlobalBuffer((__gm__ float*)y);
  const LocalTensor<float> in(TPosition::VECCALC, 0, kTile), out(TPosition::VECCALC, 1024, kTile);
  for (uint32_t i = 0; i < 4; ++i) {
    DataCopy(in, x_gm[i * kTile], kTile);
    HandOver<HardEvent::MTE2_V>();
    HandOver<HardEvent::MTE3_V>();
    Add(out, in, in, kTile);
    HandOver<HardEvent::V_MTE3>();
    DataCopy(y_gm[i * kTile], out, kTile);
  }
}
