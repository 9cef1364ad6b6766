#pragma once

#include "isa/kernel/launch.h"

enum class KernelMode { MIX_MODE, AIC_MODE, AIV_MODE, MIX_AIC_1_1 };

namespace AscendC {

using ::KernelMode;

// GM that the host reads and writes directly.
void* GmAlloc(size_t bytes);
void GmFree(void* memory);
void SetKernelMode(KernelMode mode);

}  // namespace AscendC

extern "C" void ascemu_launch_on_host_memory(int64_t blocks);

#define ICPU_SET_TILING_KEY(key) static_cast<void>(::ascemu::shim::launch_settings().tiling_key = {true, uint64_t(key)})
// The function may be a kernel, or a lambda that calls one.
#define ICPU_RUN_KF(function, blocks, ...) (function(__VA_ARGS__), ::ascemu_launch_on_host_memory(blocks))
