#pragma once

#include "acl/acl.h"
#include "kernel_operator.h"

using namespace AscendC;

constexpr uint32_t kFloats = 64;
constexpr size_t kBytes = kFloats * sizeof(float);

__aicore__ inline GlobalTensor<float> floats_at(GM_ADDR address) {
  GlobalTensor<float> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(address));
  return tensor;
}

// y = x + 1, for 64 floats.
__global__ __vector__ void add_one(GM_ADDR x, GM_ADDR y) {
  const LocalTensor<float> tile(TPosition::VECCALC, 0, kFloats);
  DataCopy(tile, floats_at(x), kFloats);
  PipeBarrier<PIPE_ALL>();
  Adds(tile, tile, 1.0F, kFloats);
  PipeBarrier<PIPE_ALL>();
  DataCopy(floats_at(y), tile, kFloats);
}

// Each block writes its number to 8 floats. With a stride of 0 they race.
__global__ __vector__ void stamp(GM_ADDR y, uint32_t stride) {
  const LocalTensor<float> row(TPosition::VECCALC, 0, 8);
  Duplicate(row, static_cast<float>(GetBlockIdx() + 1), 8);
  PipeBarrier<PIPE_ALL>();
  DataCopy(floats_at(y)[GetBlockIdx() * stride], row, 8);  // the stamp
}

enum class Disaster : int { Overrun, Deadlock, Crash, Endless };

// It leaves atomics on, which must not outlast the failure.
__global__ __vector__ void fail(GM_ADDR y, Disaster disaster) {
  const LocalTensor<float> row(TPosition::VECCALC, 0, 8);
  SetAtomicAdd<float>();
  Duplicate(row, 1.0F, 8);
  PipeBarrier<PIPE_ALL>();
  if (disaster == Disaster::Overrun) DataCopy(floats_at(y)[1 << 28], row, 8);  // the overrun
  if (disaster == Disaster::Crash) __builtin_trap();
  if (disaster == Disaster::Deadlock) WaitFlag<HardEvent::MTE2_S>(EVENT_ID1);
  for (uint64_t i = 0; disaster == Disaster::Endless && i < UINT64_MAX; ++i) Duplicate(row, static_cast<float>(i), 8);
}

inline uint8_t* zeroed(size_t bytes = kBytes) {
  void* memory = nullptr;
  aclrtMalloc(&memory, bytes, ACL_MEM_MALLOC_HUGE_FIRST);  // the allocation
  aclrtMemset(memory, bytes, 0, bytes);
  return static_cast<uint8_t*>(memory);
}

inline float first_of(const uint8_t* memory) {
  float value = -1;
  aclrtMemcpy(&value, sizeof value, memory, sizeof value, ACL_MEMCPY_DEVICE_TO_HOST);  // the copy back
  return value;
}
