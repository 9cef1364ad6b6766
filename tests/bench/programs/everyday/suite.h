#pragma once

#include <functional>
#include <map>
#include <numeric>
#include <random>
#include <string>

#include "kernel_operator.h"
#include "kernels/host.h"

namespace everyday {

using namespace AscendC;

inline constexpr uint32_t kBlocks = 32;

// A kernel and the same work in plain C++. Both read `x` and `indices`, and write `y`, which starts as zeros.
struct Work {
  // Elements of x and of y for each unit of size, and the units at scale 1.
  uint32_t inputs;
  uint32_t outputs;
  uint32_t units;
  void (*kernel)(GM_ADDR x, GM_ADDR indices, GM_ADDR y, uint32_t units, aclrtStream stream);
  // `indices` is a permutation of the units.
  void (*plain)(const float* __restrict x, const int32_t* indices, float* __restrict y, uint32_t units);
};

inline std::map<std::string, Work>& suite() {
  static std::map<std::string, Work> all;
  return all;
}

inline bool add(const std::string& name, const Work& work) { return suite().emplace(name, work).second; }

template <class T = float>
__aicore__ GlobalTensor<T> global(GM_ADDR address) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address));
  return tensor;
}

// The usual double-buffered loop over this core's tiles: compute(out, in, scratch) makes one.
template <uint32_t kInputs, uint32_t kOutputs, uint32_t kScratch, class Compute>
__aicore__ void for_each_tile(GM_ADDR x, GM_ADDR y, uint32_t tiles, const Compute& compute) {
  TPipe pipe;
  TQue<TPosition::VECIN, 1> loads;
  TQue<TPosition::VECOUT, 1> stores;
  TBuf<TPosition::VECCALC> scratch;
  pipe.InitBuffer(loads, 2, kInputs * sizeof(float));
  pipe.InitBuffer(stores, 2, kOutputs * sizeof(float));
  pipe.InitBuffer(scratch, kScratch * sizeof(float));
  for (uint64_t tile = GetBlockIdx(); tile < tiles; tile += GetBlockNum()) {
    LocalTensor<float> in = loads.AllocTensor<float>();
    DataCopy(in, global(x)[tile * kInputs], kInputs);
    loads.EnQue(in);
    in = loads.DeQue<float>();
    LocalTensor<float> out = stores.AllocTensor<float>();
    compute(out, in, scratch.Get<float>());
    loads.FreeTensor(in);
    stores.EnQue(out);
    out = stores.DeQue<float>();
    DataCopy(global(y)[tile * kOutputs], out, kOutputs);
    stores.FreeTensor(out);
  }
}

using Tile = const LocalTensor<float>&;

}  // namespace everyday

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a kernel's name.
#define LAUNCH(kernel, blocks)                                                    \
  [](GM_ADDR x, GM_ADDR indices, GM_ADDR y, uint32_t units, aclrtStream stream) { \
    kernel<<<blocks, nullptr, stream>>>(x, indices, y, units);                    \
  }
// NOLINTEND(bugprone-macro-parentheses)
