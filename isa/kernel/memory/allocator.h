#pragma once

#include "isa/kernel/tensor.h"

namespace ascemu::shim {

constexpr AscendC::TPosition usual_position(AscendC::Hardware memory) {
  using AscendC::TPosition;
  constexpr TPosition kPositions[] = {TPosition::GM, TPosition::VECCALC, TPosition::A1, TPosition::A2,
                                      TPosition::B2, TPosition::CO1,     TPosition::C2, TPosition::C2PIPE2GM};
  return kPositions[index_of(memory)];
}

}  // namespace ascemu::shim

namespace AscendC {

// Hands out one memory upwards from address 0, or on dav-3510 from the end of the arrays in UB.
// As on the card, it does not align.
template <Hardware memory = Hardware::UB>
class LocalMemAllocator {
 public:
  uint32_t GetCurAddr() const { return next_; }

  template <TPosition position, class T>
  LocalTensor<T> Alloc(uint32_t elements) {
    static_assert(GetPhyType(position) == memory, "this position is not in the allocator's memory");
    using namespace ascemu;
    const uint32_t begin = next_;
    next_ += shim::bytes_for<T>(elements);
    shim::define_buffer(shim::kCoreKind, {{}, shim::space_of(position), begin, next_, BufferOwner::Allocator});
    // The hardware moves whole blocks, so the rest of the last one belongs to the buffer.
    return LocalTensor<T>(ascemu::shim::local_address(position, begin, next_ - begin, round_up(next_, kBlockBytes)));
  }
  template <TPosition position, class T, uint32_t elements>
  LocalTensor<T> Alloc() {
    return Alloc<position, T>(elements);
  }
  template <class T>
  LocalTensor<T> Alloc(uint32_t elements) {
    return Alloc<ascemu::shim::usual_position(memory), T>(elements);
  }
  template <class T, uint32_t elements>
  LocalTensor<T> Alloc() {
    return Alloc<T>(elements);
  }

 private:
  uint32_t next_ = ascemu::shim::kIs3510 && memory == Hardware::UB ? ascemu::shim::arrays_end(ascemu::Space::UB) : 0;
};

}  // namespace AscendC
