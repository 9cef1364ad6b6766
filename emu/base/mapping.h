#pragma once

#include <cstddef>
#include <cstdint>

namespace ascemu {

// A reserved range of addresses. Touching a part that is not open faults.
class Mapping {
 public:
  // `preferred` is where to put it if that place is free.
  explicit Mapping(size_t bytes, uintptr_t preferred = 0);
  ~Mapping();
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;

  std::byte* data() const { return data_; }
  size_t size() const { return bytes_; }

  // Offsets are multiples of the page size. Returns false if the system has no room.
  bool open(size_t offset, size_t bytes);
  // Also gives the pages back to the system.
  void close(size_t offset, size_t bytes);

 private:
  std::byte* data_;
  size_t bytes_;
};

}  // namespace ascemu
