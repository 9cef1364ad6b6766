#include "emu/execute/regs/staged_memory.h"

#include <algorithm>
#include <cstring>

#include "emu/execute/local_memory.h"

namespace ascemu::regs {

void StagedMemory::start(const std::byte* ub, int64_t bytes) {
  if (staged_begin_ < staged_end_) {
    std::fill(is_staged_.begin() + staged_begin_ / kBlockBytes, is_staged_.begin() + staged_end_ / kBlockBytes, 0);
  }
  if (bytes != size_) copy_ = std::make_unique_for_overwrite<std::byte[]>(bytes);
  ub_ = ub;
  staged_begin_ = size_ = bytes;
  staged_end_ = 0;

  is_staged_.resize(bytes / kBlockBytes);
}

bool StagedMemory::any_staged(int64_t at, int64_t bytes) const {
  const int64_t first = at / kBlockBytes;
  return std::memchr(is_staged_.data() + first, 1, ceil_div(at + bytes, kBlockBytes) - first) != nullptr;
}

void StagedMemory::read(int64_t at, std::byte* to, int64_t bytes) const {
  const int64_t begin = std::clamp<int64_t>(at, 0, size_);
  const int64_t end = std::clamp<int64_t>(at + bytes, 0, size_);
  if (end - begin != bytes) std::fill_n(to, bytes, kPoisonByte);
  for (int64_t from = begin; from < end;) {
    const uint8_t staged = is_staged_[from / kBlockBytes];
    int64_t stop = round_up(from + 1, kBlockBytes);
    while (stop < end && is_staged_[stop / kBlockBytes] == staged) stop += kBlockBytes;
    std::memcpy(to + (from - at), (staged != 0 ? copy_.get() : ub_) + from, std::min(stop, end) - from);
    from = stop;
  }
}

void StagedMemory::write(int64_t at, const std::byte* from, int64_t bytes) {
  const int64_t end = at + bytes;
  if (at < 0 || end > size_ || bytes == 0) return;
  const uint64_t first = static_cast<uint64_t>(at) / kBlockBytes;
  const uint64_t last = static_cast<uint64_t>(end - 1) / kBlockBytes;
  if (((at | end) & (kBlockBytes - 1)) != 0) {
    for (const uint64_t block : {first, last}) {
      if (is_staged_[block] == 0) std::memcpy(&copy_[block * kBlockBytes], ub_ + block * kBlockBytes, kBlockBytes);
    }
  }
  std::memset(&is_staged_[first], 1, last + 1 - first);
  std::memcpy(&copy_[at], from, bytes);
  staged_begin_ = std::min<int64_t>(staged_begin_, first * kBlockBytes);
  staged_end_ = std::max<int64_t>(staged_end_, (last + 1) * kBlockBytes);
}

}  // namespace ascemu::regs
