#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace ascemu {

// Which launches to record. A launch must pass both lists; an empty list passes all.
struct LaunchFilter {
  // Globs, for a name with or without its template arguments.
  std::vector<std::string> kernels;
  // First and last, counted from 0.
  std::vector<std::pair<uint32_t, uint32_t>> numbers;

  // From "3", "0,2" or "10-19". Throws std::invalid_argument, with a message for the user.
  void add_numbers(const std::string& list);
  bool empty() const { return kernels.empty() && numbers.empty(); }
  bool passes(const std::string& kernel, uint32_t number) const;
};

}  // namespace ascemu
