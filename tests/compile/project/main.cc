#include <cstdio>

#include "acl/acl.h"

void run_on_vector(int* out);
void run_on_cube(int* out);

int main() {
  aclInit(nullptr);
  aclrtSetDevice(0);
  int values[32] = {};
  void* memory = nullptr;
  aclrtMalloc(&memory, sizeof(values), ACL_MEM_MALLOC_HUGE_FIRST);
  run_on_vector(static_cast<int*>(memory));
  run_on_cube(static_cast<int*>(memory) + 16);
  aclrtSynchronizeDevice();
  aclrtMemcpy(values, sizeof(values), memory, sizeof(values), ACL_MEMCPY_DEVICE_TO_HOST);
  std::printf("%d %d\n", values[0], values[16]);
}
