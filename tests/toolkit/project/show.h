#pragma once

#include <cstdio>
#include <numeric>
#include <vector>

#include "acl/acl.h"

// Gives `launch` an input that holds 0, 1, 2... and an output of -1s, and prints some elements of the output.
template <class Launch>
void show(const char* name, std::initializer_list<int> places, const Launch& launch) {
  std::vector<float> input(1024), output(1024, -1);
  std::iota(input.begin(), input.end(), 0);
  const size_t bytes = input.size() * sizeof(float);
  aclrtSetDevice(0);
  void *in = nullptr, *out = nullptr;
  aclrtMalloc(&in, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMalloc(&out, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(in, bytes, input.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE);
  aclrtMemcpy(out, bytes, output.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE);
  launch(static_cast<float*>(in), static_cast<float*>(out));
  aclrtSynchronizeDevice();
  aclrtMemcpy(output.data(), bytes, out, bytes, ACL_MEMCPY_DEVICE_TO_HOST);
  std::printf("%s:", name);
  for (const int place : places) std::printf(" %g", output[place]);
  std::printf("\n");
  aclrtFree(in);
  aclrtFree(out);
}
