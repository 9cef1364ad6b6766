#include "store.h"

extern "C" __global__ __vector__ void cube(GM_ADDR x, GM_ADDR bias, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  static_assert(sizeof(DTYPE_BIAS) == 2);
  GET_TILING_DATA(plan, tiling);
  store(y, 0, plan.cores);
}
