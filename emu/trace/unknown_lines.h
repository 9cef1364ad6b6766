#pragma once

#include <cstring>
#include <new>

#include "emu/base/mapping.h"
#include "isa/model/units.h"

namespace ascemu {

// The lines of an address range whose bytes a replay would not have. None at first.
class UnknownLines {
 public:
  static constexpr int64_t kLineBytes = 256;

  explicit UnknownLines(int64_t bytes) : flags_(bytes / kLineBytes) {
    if (!flags_.open(0, flags_.size())) throw std::bad_alloc();
  }

  void mark(int64_t begin, int64_t end) { fill(begin / kLineBytes, ceil_div(end, kLineBytes), kUnknown); }
  // Only the lines that lie wholly inside.
  void clear(int64_t begin, int64_t end) { fill(ceil_div(begin, kLineBytes), end / kLineBytes, 0); }
  bool any(int64_t begin, int64_t end) const {
    const int64_t last = ceil_div(end, kLineBytes);
    return find(begin / kLineBytes, last, kUnknown) != last;
  }

  // Calls visit(begin, end) for each stretch of unknown lines that the range touches, which are then known.
  template <class Visit>
  void take(int64_t begin, int64_t end, Visit&& visit) {
    const int64_t last = ceil_div(end, kLineBytes);
    for (int64_t line = begin / kLineBytes; (line = find(line, last, kUnknown)) != last;) {
      const int64_t known = find(line, last, 0);
      visit(line * kLineBytes, known * kLineBytes);
      fill(line, known, 0);
    }
  }

 private:
  static constexpr int kUnknown = 1;

  int64_t find(int64_t first, int64_t last, int flag) const {
    const void* found = std::memchr(flags_.data() + first, flag, last - first);
    return found == nullptr ? last : static_cast<const std::byte*>(found) - flags_.data();
  }
  void fill(int64_t first, int64_t last, int flag) {
    if (first < last) std::memset(flags_.data() + first, flag, last - first);
  }

  // A byte a line. Pages that are never marked take no memory.
  Mapping flags_;
};

}  // namespace ascemu
