#pragma once

#include <initializer_list>
#include <vector>

#include "isa/model/ref.h"

namespace ascemu {

// Atomic: an indivisible read-modify-write.
// Reach: the bytes that a data-dependent access might read (ReachRead) or write (ReachWrite); only auto sync uses it.
// Skipped: where the result would have gone, had the count or repeat not been zero.
ASCEMU_ENUM(Use, Read, Write, Atomic, ReachRead, ReachWrite, Skipped)

// `count` copies of something, each `stride` bytes after the one before. Strides are never negative.
struct Dim {
  uint32_t count = 1;
  int64_t stride = 0;
};

// Runs of `bytes` contiguous bytes, repeated along up to three dimensions, innermost first.
struct Access {
  static constexpr size_t kMaxDims = 3;

  Ref at;
  const char* operand = "";
  Use use = Use::Read;
  uint8_t rank = 0;
  int64_t bytes = 0;
  // From the first byte to the end of the last run.
  int64_t span = 0;
  Dim dims[kMaxDims];
  // A write of values that the hardware does not specify: the bytes are uninitialised afterwards.
  bool poison = false;
  // In a vector function: the site of the load or store that makes the access. Otherwise 0.
  uint32_t site = 0;

  bool reads() const { return use == Use::Read || use == Use::Atomic; }
  bool writes() const { return use == Use::Write || use == Use::Atomic; }
  bool happens() const { return use <= Use::Atomic; }
  int64_t begin() const { return at.offset; }
  int64_t end() const { return at.offset + span; }
  int64_t runs() const { return int64_t{dims[0].count} * dims[1].count * dims[2].count; }
  int64_t total_bytes() const { return bytes * runs(); }

  // Calls visit(begin, end) for each run. Runs may overlap, and need not ascend.
  template <class Visit>
  void for_each_run(Visit&& visit) const {
    if (rank == 0) return static_cast<void>(visit(at.offset, at.offset + bytes));
    for (uint32_t k = 0; k < dims[2].count; ++k) {
      for (uint32_t j = 0; j < dims[1].count; ++j) {
        int64_t begin = at.offset + k * dims[2].stride + j * dims[1].stride;
        for (uint32_t i = 0; i < dims[0].count; ++i, begin += dims[0].stride) visit(begin, begin + bytes);
      }
    }
  }
};

class Footprint {
 public:
  // Empty accesses are dropped, and dimensions that only lengthen the run are folded into it.
  void add(Use use, const char* operand, const Ref& at, int64_t bytes) {
    if (bytes <= 0) return;
    // Filled in place: copying a temporary would stall on its narrow stores.
    Access& access = accesses_.emplace_back();
    access.at = at;
    access.operand = operand;
    access.use = use;
    access.bytes = access.span = bytes;
  }
  void add(Use use, const char* operand, const Ref& at, int64_t bytes, std::initializer_list<Dim> dims) {
    bool one_run = bytes <= kHuge;
    for (const Dim& dim : dims) one_run = one_run && dim.count == 1;
    one_run ? add(use, operand, at, bytes) : add_runs(use, operand, at, bytes, dims);
  }
  void add_poison(const char* operand, const Ref& at, int64_t bytes, std::initializer_list<Dim> dims = {}) {
    const size_t before = size();
    add(Use::Write, operand, at, bytes, dims);
    if (size() > before) accesses_.back().poison = true;
  }

  // Of the newest access.
  void set_site(uint32_t site) { accesses_.back().site = site; }

  // These two act on the accesses to one memory.
  void move(Space space, int64_t bytes) {
    for (Access& access : accesses_) {
      if (access.at.space == space) access.at.offset = (access.at + bytes).offset;
    }
  }
  void erase(Space space);

  void clear() { accesses_.clear(); }
  bool empty() const { return accesses_.empty(); }
  size_t size() const { return accesses_.size(); }
  const Access* begin() const { return accesses_.data(); }
  const Access* end() const { return accesses_.data() + accesses_.size(); }

 private:
  // Far beyond any memory, yet safe to add to: absurd operands must reach the bounds check without overflowing.
  static constexpr int64_t kHuge = int64_t{1} << 56;

  void add_runs(Use use, const char* operand, const Ref& at, int64_t bytes, std::initializer_list<Dim> dims);

  std::vector<Access> accesses_;
};

// Read access to one core's memories, for instructions whose footprint depends on data. The static footprint has been
// checked against the bounds of memory, so anything inside it is safe to read.
class MemoryView {
 public:
  const std::byte* at(const Ref& ref) const { return bases_[ref.space] + ref.offset; }

 protected:
  EnumArray<Space, std::byte*> bases_;
};

}  // namespace ascemu
