#pragma once

#include "gallery.h"
#include "lib/matmul_intf.h"

// For the exhibits of the Matmul object, which square the first 16 x 16 floats of x. No data passes through the system
// workspace here, so x stands in for that too.

using SquareMatrix = MatmulType<TPosition::GM, CubeFormat::ND, float>;

template <const MatmulConfig& kConfig = CFG_NORM>
using Square = Matmul<SquareMatrix, SquareMatrix, SquareMatrix, SquareMatrix, kConfig>;

__aicore__ inline TCubeTiling square_tiling() {
  TCubeTiling tiling{};
  tiling.M = tiling.N = tiling.Ka = tiling.Kb = 16;
  tiling.singleCoreM = tiling.singleCoreN = tiling.singleCoreK = tiling.baseM = tiling.baseN = tiling.baseK = 16;
  tiling.usedCoreNum = tiling.depthA1 = tiling.depthB1 = tiling.dbL0A = tiling.dbL0B = tiling.dbL0C = 1;
  tiling.stepM = tiling.stepN = tiling.stepKa = tiling.stepKb = 1;
  return tiling;
}

template <class Object>
__aicore__ void set_operands(Object& square, GM_ADDR x) {
  square.SetTensorA(global(x));
  square.SetTensorB(global(x));
}

inline float squared(uint32_t index) {
  const uint32_t row = index / 16 % 16, column = index % 16;
  uint32_t sum = 0;
  for (uint32_t k = 0; k < 16; ++k) sum += (16 * row + k) * (16 * k + column);
  return sum;
}
