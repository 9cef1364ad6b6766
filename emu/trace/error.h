#pragma once

#include <stdexcept>
#include <string>

namespace ascemu {

// A trace cannot be read or written. The message names the cause, for a caller to put after the file's name.
class TraceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

[[noreturn]] inline void refuse_corrupt(const std::string& cause) {
  throw TraceError("the trace is corrupt: " + cause);
}

[[noreturn]] inline void refuse_newer(const std::string& unknown) {
  throw TraceError("the trace needs a newer ascemu: this one does not know " + unknown);
}

}  // namespace ascemu
