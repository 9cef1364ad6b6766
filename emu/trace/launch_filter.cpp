#include "emu/trace/launch_filter.h"

#include <fnmatch.h>

#include <algorithm>
#include <charconv>
#include <stdexcept>

namespace ascemu {

void LaunchFilter::add_numbers(const std::string& list) {
  const char* end = list.data() + list.size();
  for (const char* next = list.data();; ++next) {
    auto& [first, last] = numbers.emplace_back();
    std::from_chars_result read = std::from_chars(next, end, first);
    last = first;
    if (read.ec == std::errc{} && *read.ptr == '-') read = std::from_chars(read.ptr + 1, end, last);
    next = read.ptr;
    if (read.ec != std::errc{} || last < first || (next != end && *next != ',')) {
      throw std::invalid_argument("launches are given as numbers from 0, such as 3, 0,2 or 10-19, not '" + list + "'");
    }
    if (next == end) return;
  }
}

bool LaunchFilter::passes(const std::string& kernel, uint32_t number) const {
  const std::string bare = kernel.substr(0, kernel.find('<'));
  const auto names_it = [&](const std::string& glob) {
    return fnmatch(glob.c_str(), kernel.c_str(), 0) == 0 || fnmatch(glob.c_str(), bare.c_str(), 0) == 0;
  };
  const auto holds_it = [number](const auto& range) { return range.first <= number && number <= range.second; };
  return (kernels.empty() || std::any_of(kernels.begin(), kernels.end(), names_it)) &&
         (numbers.empty() || std::any_of(numbers.begin(), numbers.end(), holds_it));
}

}  // namespace ascemu
