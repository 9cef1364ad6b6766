#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace ascemu {

// Which scalar loads of one core have gone into the kernel's scalars, as code built with --variables reports it. It may
// forget a load, but never names one that had no part.
class ScalarFlow {
 public:
  // Instruction numbers, the latest first; 0 for none.
  using Loads = std::array<uint32_t, 4>;

  // `load` is the number of the instruction that has just been issued if that loads one element, and 0 otherwise.
  void note_issue(uint32_t load) { last_load_ = load; }
  void flow(uint64_t to, uint64_t to_bits, uint64_t from, uint64_t from_bits, uint64_t other);
  // Also forgets them.
  Loads take(uint64_t key, uint64_t bits);

 private:
  struct Entry {
    uint64_t key = 0;
    uint64_t bits = 0;
    Loads loads{};
  };

  Entry* find(uint64_t key, uint64_t bits);
  Loads loads_of(uint64_t key, uint64_t bits);

  uint32_t last_load_ = 0;
  // Those that have had loads. Each scalar of the kernel's passes through here, and few have any.
  std::vector<Entry> entries_;
};

}  // namespace ascemu
