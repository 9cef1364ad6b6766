#pragma once

#include <cstdint>

namespace ascemu {

// Folds one more word into a hash, for paths too hot for a call.
constexpr uint64_t mix(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * 0x9e3779b97f4a7c15;
  return hash ^ (hash >> 32);
}

}  // namespace ascemu
