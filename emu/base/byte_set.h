#pragma once

#include <cstdint>
#include <vector>

namespace ascemu {

// A set of byte offsets: one bit a byte, and above those one bit for each word that is not zero, so that a long range
// with nothing in it is passed over at once.
class ByteSet {
 public:
  void reset(int64_t bytes, bool full);
  int64_t capacity() const { return bytes_; }

  void insert(int64_t begin, int64_t end);
  void erase(int64_t begin, int64_t end);
  bool any(int64_t begin, int64_t end) const { return !surely_none(begin, end) && first_member(begin, end) < end; }
  bool all(int64_t begin, int64_t end) const { return first_gap(begin, end) == end; }

  // These return `end` if there is none.
  int64_t first_member(int64_t begin, int64_t end) const;
  int64_t first_gap(int64_t begin, int64_t end) const;

  template <class Visit>
  void for_each_run(int64_t begin, int64_t end, Visit&& visit) const {
    while ((begin = first_member(begin, end)) < end) {
      const int64_t stop = first_gap(begin, end);
      visit(begin, stop);
      begin = stop;
    }
  }

 private:
  // Looks at one word of the summary, which covers most operands.
  bool surely_none(int64_t begin, int64_t end) const {
    const int64_t first = begin >> 6, last = (end - 1) >> 6;
    return begin >= end ||
           (first >> 6 == last >> 6 && summary_[first >> 6] >> (first & 63) << (63 - (last - first)) == 0);
  }

  int64_t bytes_ = 0;
  std::vector<uint64_t> words_;
  std::vector<uint64_t> summary_;
};

}  // namespace ascemu
