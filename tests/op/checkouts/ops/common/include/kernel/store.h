#pragma once

#include "kernel_operator.h"

inline __aicore__ void store(GM_ADDR to, int index, int32_t value) {
  reinterpret_cast<__gm__ int32_t*>(to)[index] = value;
}
