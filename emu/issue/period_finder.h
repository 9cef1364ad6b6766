#pragma once

#include <cstdint>
#include <vector>

namespace ascemu {

// The shortest period of a growing sequence, by the prefix function of Knuth, Morris and Pratt.
class PeriodFinder {
 public:
  void clear() { items_.clear(); }
  uint32_t size() const { return items_.size(); }

  // Returns the period of all the values so far, which is their number if nothing repeats.
  uint32_t add(uint64_t value) {
    uint32_t border = 0;
    if (!items_.empty()) {
      border = items_.back().border;
      while (border != 0 && items_[border].value != value) border = items_[border - 1].border;
      border += items_[border].value == value ? 1 : 0;
    }
    items_.push_back({value, border});
    return size() - border;
  }

 private:
  struct Item {
    uint64_t value;
    // The length of the longest proper prefix that also ends here.
    uint32_t border;
  };

  std::vector<Item> items_;
};

}  // namespace ascemu
