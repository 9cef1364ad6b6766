#pragma once

#include <span>

#include "isa/chip/chip.h"
#include "isa/insn/footprint.h"

namespace ascemu {

// What an executing instruction can reach. Its footprint has been checked, and it must stay inside it. Each on-chip
// memory is 64-byte aligned, with kRepeatBytes of slack after its end, so that SIMD code may read whole vectors.
class Unit : public MemoryView {
 public:
  using MemoryView::at;
  std::byte* at(const Ref& ref) { return bases_[ref.space] + ref.offset; }
  template <class T>
  T* at(const Ref& ref) {
    return reinterpret_cast<T*>(at(ref));
  }

  const Generation& generation() const { return *generation_; }
  std::span<const std::byte> payload() const { return payload_; }

 protected:
  const Generation* generation_ = nullptr;
  std::span<const std::byte> payload_;
};

}  // namespace ascemu
