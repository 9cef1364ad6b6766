#pragma once

#include <cstdio>

#include "acl/acl.h"
#include "isa/model/insn/issue.h"

// Each result has a cache line to itself.
constexpr int kSlotInts = 16;

inline __aicore__ void put(GM_ADDR out, int slot, int value) {
  reinterpret_cast<__gm__ int*>(out)[slot * kSlotInts] = value;
}

inline __aicore__ int block() { return static_cast<int>(ascemu::this_block().block); }

// Prints "name: results" once the kernels that it was given to have run.
class Claim {
 public:
  Claim(const char* name, int results) : name_(name), results_(results) {
    aclrtMalloc(&memory_, sizeof(values_), ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemset(memory_, sizeof(values_), 0, sizeof(values_));
  }
  ~Claim() {
    aclrtSynchronizeStream(nullptr);
    aclrtMemcpy(values_, sizeof(values_), memory_, sizeof(values_), ACL_MEMCPY_DEVICE_TO_HOST);
    std::printf("%s:", name_);
    for (int slot = 0; slot < results_; ++slot) std::printf(" %d", values_[slot * kSlotInts]);
    std::printf("\n");
    aclrtFree(memory_);
  }
  operator uint8_t*() const { return static_cast<uint8_t*>(memory_); }

 private:
  const char* name_;
  int results_;
  void* memory_ = nullptr;
  int values_[16 * kSlotInts] = {};
};

template <int kValue>
__global__ __vector__ void constant(GM_ADDR out) {
  put(out, 0, kValue);
}

inline void launch_from_header(GM_ADDR out) { constant<7><<<1, nullptr, nullptr>>>(out); }

extern __BLOCK_LOCAL__ int shared_count;
extern __gm__ int device_variable;
__aicore__ int core_type_in_other_file();
void launch_other_twin(GM_ADDR out);
void raw_access_claims();
void fault(int which);
