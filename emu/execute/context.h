#pragma once

#include <span>

#include "emu/execute/read_ahead.h"
#include "isa/model/chip/chip.h"
#include "isa/model/insn/footprint.h"

namespace ascemu {

// What an executing instruction can reach. Its footprint has been checked, and it must stay inside it. Each on-chip
// memory is 64-byte aligned, with kRepeatBytes of slack after its end, so that SIMD code may read whole vectors.
class ExecContext : public MemoryView {
 public:
  using MemoryView::at;
  std::byte* at(const Ref& ref) { return bases_[ref.space] + ref.offset; }
  template <class T>
  T* at(const Ref& ref) {
    return reinterpret_cast<T*>(at(ref));
  }

  const Generation& generation() const { return *generation_; }
  std::span<const std::byte> payload() const { return payload_; }

  // So much GM is in use that what is stored there will have left the host's caches before it is read.
  bool gm_is_large() const { return gm_is_large_; }
  void note_gm_in_use(int64_t bytes) { gm_is_large_ = bytes >= int64_t{32} << 20; }

  ReadAhead& read_ahead() { return read_ahead_; }

 protected:
  ReadAhead read_ahead_;
  bool gm_is_large_ = false;
  const Generation* generation_ = nullptr;
  std::span<const std::byte> payload_;
};

}  // namespace ascemu
