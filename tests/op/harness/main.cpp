#include <cstdio>
#include <numeric>

#include "twice.h"

constexpr int kCount = 16;

#ifdef ASCENDC_CPU_DEBUG
#include "tikicpulib.h"

extern "C" __global__ __aicore__ void twice(GM_ADDR x, TwiceTiling tiling);

void run(int* values, TwiceTiling tiling) {
  auto* x = static_cast<uint8_t*>(AscendC::GmAlloc(kCount * sizeof(int)));
  std::memcpy(x, values, kCount * sizeof(int));
  AscendC::SetKernelMode(KernelMode::AIV_MODE);
  ICPU_RUN_KF(twice, 2, x, tiling);
  std::memcpy(values, x, kCount * sizeof(int));
  AscendC::GmFree(x);
}
#else
#include "aclrtlaunch_twice.h"

void run(int* values, TwiceTiling tiling) {
  constexpr size_t kBytes = kCount * sizeof(int);
  aclInit(nullptr);
  aclrtSetDevice(0);
  void* x = nullptr;
  aclrtMalloc(&x, kBytes, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(x, kBytes, values, kBytes, ACL_MEMCPY_HOST_TO_DEVICE);
  ACLRT_LAUNCH_KERNEL(twice)(2, nullptr, x, &tiling);
  aclrtSynchronizeStream(nullptr);
  aclrtMemcpy(values, kBytes, x, kBytes, ACL_MEMCPY_DEVICE_TO_HOST);
  aclrtFree(x);
}
#endif

int main() {
  int values[kCount];
  std::iota(values, values + kCount, 1);
  run(values, {kCount / 2});
  std::printf("%d\n", std::accumulate(values, values + kCount, 0));
}
