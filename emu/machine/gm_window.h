#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "emu/base/mapping.h"

namespace ascemu {

// A range of addresses as wide as GM's, that nothing else uses. The first of a process lies at the same place in every
// run, since kernels keep GM pointers in GM and traces should not differ.
class GmWindow {
 public:
  GmWindow();
  ~GmWindow();
  GmWindow(const GmWindow&) = delete;
  GmWindow& operator=(const GmWindow&) = delete;

  std::byte* data() const { return data_; }
  // As for a Mapping. Open parts must not overlap.
  bool open(size_t offset, size_t bytes);
  void close(size_t offset, size_t bytes);

 private:
  uintptr_t place_;
  // Under `ulimit -v` only what is open is mapped, far from where Linux puts anything else.
  std::optional<Mapping> reserved_;
  std::byte* data_;
};

}  // namespace ascemu
