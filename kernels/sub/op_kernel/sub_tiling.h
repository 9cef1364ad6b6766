#pragma once

#include <cstdint>

#include "ascendc/host_api/tiling/template_argument.h"

// Along the output's rows, either both inputs advance, or one of them stays on a single element.
#define SUB_BOTH_ADVANCE 0
#define SUB_X1_STAYS 1
#define SUB_X2_STAYS 2

ASCENDC_TPL_ARGS_DECL(Sub, ASCENDC_TPL_UINT_DECL(mode, 2, ASCENDC_TPL_UI_RANGE, 1, SUB_BOTH_ADVANCE, SUB_X2_STAYS));
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_KERNEL_TYPE_SEL(ASCENDC_TPL_AIV_ONLY),
                                     ASCENDC_TPL_UINT_SEL(mode, ASCENDC_TPL_UI_RANGE, 1, SUB_BOTH_ADVANCE,
                                                          SUB_X2_STAYS)));

constexpr uint32_t kSubMostAxes = 8;

// Neighbouring axes that broadcast alike are merged. The last is the row.
struct SubTiling {
  struct Axis {
    uint64_t size;
    // In elements; 0 where the input is broadcast.
    uint64_t x1_stride;
    uint64_t x2_stride;
  };

  uint64_t elements;
  // Each core takes this many elements, and the first `longer_cores` take one `grain` more. The last stops at the end.
  uint64_t core_elements;
  uint32_t longer_cores;
  uint32_t grain;
  uint32_t tile_elements;
  uint32_t rank;
  Axis axes[kSubMostAxes];
};
