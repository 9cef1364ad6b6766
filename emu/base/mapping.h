#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace ascemu {

size_t page_bytes();
// Gives madvise the whole pages of a range, and returns them.
std::span<std::byte> advise_pages(std::span<std::byte> range, int advice);
// In bytes, as `ulimit -v` sets it.
std::optional<uint64_t> address_space_limit();
// To end a message with: what `ulimit -v` would have to allow for so many more bytes. Empty if it is not in the way.
std::string address_space_hint(uint64_t bytes);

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
