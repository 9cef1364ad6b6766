#pragma once

#include <cstring>

#include "../host.h"
#include "kernel_operator.h"

// The host side of the gallery. Each kernel reads x, which holds the floats 0, 1, 2, ..., and writes y.
//
//   ascemu run FILE.asc                 shows the fault
//   ascemu run FILE.asc -- repaired     takes the `if (repaired)` branches, and is silent

using namespace AscendC;

namespace gallery {

constexpr uint32_t kInputs = 4096;

struct Exhibit {
  using Launch = void (*)(GM_ADDR x, GM_ADDR y, bool repaired);

  Exhibit(const char* name, uint32_t outputs, float (*expected)(uint32_t index), Launch launch)
      : name(name), outputs(outputs), expected(expected), launch(launch) {
    all().push_back(this);
  }
  static std::vector<const Exhibit*>& all() {
    static std::vector<const Exhibit*> exhibits;
    return exhibits;
  }

  int run(bool repaired) const {
    std::vector<float> x(kInputs), y(outputs);
    for (uint32_t i = 0; i < kInputs; ++i) x[i] = i;
    for (uint32_t i = 0; i < outputs; ++i) y[i] = expected(i);
    const host::Device device;
    const host::Array<float> x_gm(x), y_gm(outputs);
    launch(x_gm.address(), y_gm.address(), repaired);
    device.wait();
    return host::verify(name, y_gm.read(), y);
  }

  const char* name;
  uint32_t outputs;
  float (*expected)(uint32_t index);
  Launch launch;
};

inline float same(uint32_t index) { return index; }
inline float doubled(uint32_t index) { return 2 * index; }

}  // namespace gallery

// The kernel runs on `blocks` blocks, and should leave `outputs` floats in y that equal `expected(index)`.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types.
#define EXHIBIT(kernel, blocks, outputs, expected)                                                              \
  const gallery::Exhibit kernel##_exhibit(#kernel, outputs, expected, [](GM_ADDR x, GM_ADDR y, bool repaired) { \
    kernel<<<blocks, nullptr, nullptr>>>(x, y, repaired);                                                       \
  })
// NOLINTEND(bugprone-macro-parentheses)

template <class T = float>
__aicore__ GlobalTensor<T> global(GM_ADDR address) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address));
  return tensor;
}

// `count` floats of UB, starting at float number `first`.
__aicore__ inline LocalTensor<float> ub_floats(uint32_t first, uint32_t count) {
  return {TPosition::VECCALC, first * sizeof(float), count};
}

template <HardEvent kEvent>
__aicore__ void set_and_wait() {
  SetFlag<kEvent>(EVENT_ID0);
  WaitFlag<kEvent>(EVENT_ID0);
}

// A program that includes several exhibits is also given the name of one.
int main(int argc, char** argv) {  // NOLINT(misc-definitions-in-headers)
  const gallery::Exhibit* chosen = gallery::Exhibit::all().front();
  bool repaired = false;
  for (int i = 1; i < argc; ++i) {
    repaired = repaired || std::strcmp(argv[i], "repaired") == 0;
    for (const gallery::Exhibit* exhibit : gallery::Exhibit::all()) {
      if (std::strcmp(argv[i], exhibit->name) == 0) chosen = exhibit;
    }
  }
  return chosen->run(repaired);
}
