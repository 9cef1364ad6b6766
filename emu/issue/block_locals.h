#pragma once

#include <xxhash.h>

#include <cstring>
#include <memory>
#include <vector>

namespace ascemu {

// The running block's copies of mutable device globals.
class BlockLocals {
 public:
  void clear() { copies_.clear(); }

  void* copy_of(const void* original, size_t bytes, size_t alignment) {
    for (const Copy& copy : copies_) {
      if (copy.original == original) return copy.start;
    }
    size_t room = bytes + alignment;
    Copy& copy = copies_.emplace_back(Copy{original, std::vector<std::byte>(room)});
    copy.start = copy.storage.data();
    return std::memcpy(std::align(alignment, bytes, copy.start, room), original, bytes);
  }

  uint64_t hash(uint64_t seed) const {
    for (const Copy& copy : copies_) seed = XXH3_64bits_withSeed(copy.storage.data(), copy.storage.size(), seed);
    return seed;
  }

 private:
  struct Copy {
    const void* original = nullptr;
    std::vector<std::byte> storage;
    void* start = nullptr;
  };

  std::vector<Copy> copies_;
};

}  // namespace ascemu
