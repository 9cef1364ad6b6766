#pragma once

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "acl/acl.h"

// What the host side of every example needs: a device, arrays on it, inputs, and a verdict.

namespace host {

inline void require(aclError status, const char* call) {
  if (status == ACL_SUCCESS) return;
  std::fprintf(stderr, "%s failed with error %d\n", call, status);
  std::exit(1);
}

class Device {
 public:
  Device() {
    require(aclInit(nullptr), "aclInit");
    require(aclrtSetDevice(0), "aclrtSetDevice");
    require(aclrtCreateStream(&stream_), "aclrtCreateStream");
  }
  Device(const Device&) = delete;
  ~Device() {
    aclrtDestroyStream(stream_);
    aclrtResetDevice(0);
    aclFinalize();
  }

  aclrtStream stream() const { return stream_; }
  void wait() const { require(aclrtSynchronizeDevice(), "aclrtSynchronizeDevice"); }

 private:
  aclrtStream stream_ = nullptr;
};

// An array in global memory.
template <class T>
class Array {
 public:
  explicit Array(size_t count) : bytes_(count * sizeof(T)) {
    require(aclrtMalloc(&data_, bytes_, ACL_MEM_MALLOC_HUGE_FIRST), "aclrtMalloc");
  }
  explicit Array(const std::vector<T>& values) : Array(values.size()) {
    require(aclrtMemcpy(data_, bytes_, values.data(), bytes_, ACL_MEMCPY_HOST_TO_DEVICE), "aclrtMemcpy");
  }
  Array(const Array&) = delete;
  ~Array() { aclrtFree(data_); }

  uint8_t* address() const { return static_cast<uint8_t*>(data_); }
  std::vector<T> read() const {
    std::vector<T> values(bytes_ / sizeof(T));
    require(aclrtMemcpy(values.data(), bytes_, data_, bytes_, ACL_MEMCPY_DEVICE_TO_HOST), "aclrtMemcpy");
    return values;
  }

 private:
  void* data_ = nullptr;
  size_t bytes_;
};

// Whole numbers from -8 to 7, so that sums of their products are exact in any order.
template <class T>
std::vector<T> small_numbers(size_t count, uint32_t seed) {
  T choices[16];
  for (int i = 0; i < 16; ++i) choices[i] = static_cast<T>(i - 8);
  std::vector<T> values(count);
  for (T& value : values) {
    seed = seed * 1664525 + 1013904223;
    value = choices[seed >> 28];
  }
  return values;
}

template <class T>
std::vector<float> sum(const std::vector<T>& x, const std::vector<T>& y) {
  std::vector<float> z(x.size());
  for (size_t i = 0; i < z.size(); ++i) z[i] = static_cast<float>(x[i]) + static_cast<float>(y[i]);
  return z;
}

// a is m x k and b is k x n, both row-major.
template <class T>
std::vector<float> product(const std::vector<T>& a, const std::vector<T>& b, size_t m, size_t n, size_t k) {
  const std::vector<float> right(b.begin(), b.end());
  std::vector<float> c(m * n);
  for (size_t row = 0; row < m; ++row) {
    for (size_t depth = 0; depth < k; ++depth) {
      const auto left = static_cast<float>(a[row * k + depth]);
      for (size_t column = 0; column < n; ++column) c[row * n + column] += left * right[depth * n + column];
    }
  }
  return c;
}

inline std::vector<float> softmax(const std::vector<float>& x, size_t columns) {
  std::vector<float> y(x.size());
  for (size_t first = 0; first < x.size(); first += columns) {
    double total = 0;
    for (size_t i = first; i < first + columns; ++i) total += std::exp(x[i]);
    for (size_t i = first; i < first + columns; ++i) y[i] = static_cast<float>(std::exp(x[i]) / total);
  }
  return y;
}

// Prints one line and returns the program's exit status. The tolerance is relative.
template <class T>
int verify(const char* name, const std::vector<T>& got, const std::vector<float>& expected, float tolerance = 0) {
  for (size_t i = 0; i < expected.size(); ++i) {
    const auto value = static_cast<float>(got[i]);
    if (std::fabs(value - expected[i]) <= tolerance * std::fabs(expected[i])) continue;
    std::printf("%s: element %zu is %g, but should be %g\n", name, i, value, expected[i]);
    return 1;
  }
  std::printf("%s: %zu elements verified\n", name, expected.size());
  return 0;
}

}  // namespace host
