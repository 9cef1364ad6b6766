#pragma once

#include "isa/model/insn/issue.h"
#include "isa/model/insn/sync.h"

// Short forms for tests of the machine and its observers.

namespace ascemu::test {

// An instruction for any pipe: copies `rows` runs of `bytes` from src to dst, adding `addend` to each byte.
struct Probe {
  static constexpr const char* kName = "probe";
  Pipe on = Pipe::V;
  Ref dst;
  Ref src;
  uint32_t bytes = 32;
  uint8_t addend = 0;
  uint32_t rows = 1;
  uint32_t dst_stride = 0;
  uint32_t src_stride = 0;
  // Adds to dst instead.
  bool atomic = false;

  Pipe pipe() const { return on; }
  void touch(Footprint& footprint) const;
  void flow(Flow& flow) const;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit("on", self.on);
    visit("dst", self.dst);
    visit("src", self.src);
    visit("bytes", self.bytes);
    visit("scalar", self.addend);
    visit("rows", self.rows);
    visit("dst_stride", self.dst_stride);
    visit("src_stride", self.src_stride);
    visit("atomic", self.atomic);
  }
};

constexpr Ref ub(int64_t offset) { return raw_ref(Space::UB, offset); }

// As named through a tensor with auto sync on.
constexpr Ref tensor(Ref ref) {
  ref.auto_sync = true;
  return ref;
}

[[gnu::always_inline]] inline void set(Pipe from, Pipe to, int32_t id = 0) { issue(SetFlag{{from, to, id}}); }
[[gnu::always_inline]] inline void wait(Pipe from, Pipe to, int32_t id = 0) { issue(WaitFlag{{from, to, id}}); }
[[gnu::always_inline]] inline void order(Pipe from, Pipe to, int32_t id = 0) {
  set(from, to, id);
  wait(from, to, id);
}

// 32-bit scalar accesses that bypass the data cache.
[[gnu::always_inline]] inline uint32_t get(const Ref& at) { return load_scalar({{at, 4, true}}); }
[[gnu::always_inline]] inline void put(const Ref& at, uint32_t value) { issue(ScalarStore{{at, 4, true}, value}); }

}  // namespace ascemu::test
