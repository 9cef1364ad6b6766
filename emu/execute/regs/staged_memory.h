#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <vector>

#include "isa/model/insn/reg/function.h"

namespace ascemu::regs {

// UB as a function sees it. Its stores are kept aside, so that it can run before its footprint has been checked, and
// without changing the core. Outside UB, loads give poison and stores are dropped.
class StagedMemory {
 public:
  void start(const std::byte* ub, int64_t bytes);
  int64_t size() const { return size_; }

  // UB's own bytes, which stay as they are for the whole function. Null if a store or an end of UB is in the way.
  const std::byte* untouched(int64_t at, int64_t bytes) const {
    if (at < 0 || at + bytes > size_) return nullptr;
    return at >= staged_end_ || at + bytes <= staged_begin_ || !any_staged(at, bytes) ? ub_ + at : nullptr;
  }
  void read(int64_t at, std::byte* to, int64_t bytes) const;
  void write(int64_t at, const std::byte* from, int64_t bytes);
  // The same for a whole register, at the start of a block.
  void write_vector(int64_t at, const std::byte* from) {
    if (at < 0 || at + kVectorBytes > size_) return;
    std::memset(&is_staged_[static_cast<uint64_t>(at) / kBlockBytes], 1, kVectorBytes / kBlockBytes);
    staged_begin_ = std::min(staged_begin_, at);
    staged_end_ = std::max<int64_t>(staged_end_, at + kVectorBytes);
    std::memcpy(&copy_[at], from, kVectorBytes);
  }
  // Right for the bytes that have been written.
  const std::byte* staged() const { return copy_.get(); }

 private:
  bool any_staged(int64_t at, int64_t bytes) const;

  const std::byte* ub_ = nullptr;
  int64_t size_ = 0;
  // Left uninitialised, so that it takes memory only where a function stores.
  std::unique_ptr<std::byte[]> copy_;
  // For each block, whether `copy_` stands in for it. All those blocks lie in one range of bytes.
  std::vector<uint8_t> is_staged_;
  int64_t staged_begin_ = 0;
  int64_t staged_end_ = 0;
};

}  // namespace ascemu::regs
