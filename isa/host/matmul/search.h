#pragma once

#include "isa/library/matmul/cube_tiling.h"
#include "isa/model/chip/chip.h"

namespace ascemu::host {

// What a caller has asked of one of m, n and k. A limit that is not above 0 is no limit.
struct MatmulAxis {
  int32_t extent = 0;
  int32_t single = 0;
  int32_t least_single = 0;
  int32_t most_single = 0;
  int32_t single_unit = 0;
  int32_t base = 0;
  int32_t least_base = 0;
  int32_t most_base = 0;
};

struct MatmulMatrix {
  bool known_type = true;
  DType type = DType::F32;
  Space space = Space::GM;
  bool nz = false;
  bool along_k = true;
};

struct MatmulProblem {
  const Chip* chip = nullptr;
  MatmulAxis m, n, k;
  MatmulMatrix a, b, c;
  bool bias = false;
  bool scales_columns = false;
  bool scaled = false;
  bool sparse = false;
  bool columns_first = false;
  bool splits_k = false;
  int32_t cores = 1;
  EnumArray<Space, int64_t> bytes;
};

// Fills in how the work is cut, choosing what the chip's rates make quickest. Returns why nothing fits, or null.
const char* search_tiling(const MatmulProblem& problem, AscendC::tiling::TCubeTiling& tiling);

}  // namespace ascemu::host
