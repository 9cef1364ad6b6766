#include "../common/store.h"
#include "lib/matmul_intf.h"
#include "lib/matrix/matmul/tiling.h"
#include "tiling/tiling_api.h"
#if __NPU_ARCH__ == 3510
#include "simt_api/asc_simt.h"
#endif
#ifndef __CCE__
#error "libraries test this macro"
#endif

static_assert(sizeof(AscendC::fp8_e8m0_t) == 1 && TWO * FOUR == EIGHT && UFMode3 == 3);

struct ProbeTiling {
  int32_t value;
};

template <bool fast>
struct Rounder {
  __aicore__ int32_t round() {
    if constexpr (!fast) return this->misspelt;
    return AscendC::CeilAlign(unit, 8) + AscendC::CeilDiv(unit, 2);
  }
  int32_t unit = 9;
};

KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIC_ONLY);

template <bool fast>
__global__ __aicore__ void probe(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(ProbeTiling);
  GET_TILING_DATA(data, tiling);
  const int32_t values[] = {data.value, FROM_TABLE, FROM_CMAKE, Rounder<fast>().round(), get_repeat_ceiling(50, 8),
                            g_coreType};
  for (int i = 0; i < 6; ++i) store(y, i, values[i]);
}
