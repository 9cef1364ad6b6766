#pragma once

#include <stdexcept>
#include <string_view>

namespace ascemu {

// A trace cannot be read or written. The message names the cause, for a caller to put after the file's name.
class TraceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

[[noreturn]] void refuse_corrupt(std::string_view cause);
[[noreturn]] void refuse_newer(std::string_view unknown);

}  // namespace ascemu
