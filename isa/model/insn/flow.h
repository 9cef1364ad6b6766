#pragma once

#include "isa/model/insn/footprint.h"

namespace ascemu {

// How uninitialised data travels through an instruction. It is asked only when something that the instruction reads
// is uninitialised, before it executes. Written bytes count as initialised unless a call here says otherwise, and
// sources are always judged as they were before the instruction.
class Flow {
 public:
  // `count` adjacent elements of `dst_bytes` each depend on as many adjacent elements of `src_bytes` each.
  virtual void lanes(const Ref& dst, int64_t dst_bytes, const Ref& src, int64_t src_bytes, int64_t count) = 0;
  virtual bool any_undefined(const Ref& src, int64_t bytes) const = 0;
  // Current values, for selection masks and indices.
  virtual const MemoryView& memory() const = 0;

  void copy(const Ref& dst, const Ref& src, int64_t bytes) { lanes(dst, 1, src, 1, bytes); }
  // All of dst depends on all of src.
  void mix(const Ref& dst, int64_t dst_bytes, const Ref& src, int64_t src_bytes) {
    lanes(dst, dst_bytes, src, src_bytes, 1);
  }

 protected:
  ~Flow() = default;
};

}  // namespace ascemu
