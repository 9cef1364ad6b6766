#pragma once

#include <span>

#include "emu/core/read_ahead.h"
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

  bool gm_outgrows_caches() const { return gm_in_use_ > int64_t{8} << 20; }
  // So much GM is in use that what is stored there will have left even a large cache before it is read.
  bool gm_is_large() const { return gm_in_use_ > int64_t{64} << 20; }
  void note_gm_in_use(int64_t bytes) { gm_in_use_ = bytes; }

  ReadAhead& read_ahead() { return read_ahead_; }

 protected:
  ReadAhead read_ahead_;
  int64_t gm_in_use_ = 0;
  const Generation* generation_ = nullptr;
  std::span<const std::byte> payload_;
};

}  // namespace ascemu
