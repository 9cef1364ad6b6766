#pragma once

#include <cstddef>
#include <cstdint>

// A builtin of the vendor's compiler: the struct with these bytes, at compile time.
template <class T>
constexpr T convert_from_bytes(const uint8_t* bytes) {
  struct {
    uint8_t of[sizeof(T)];
  } copy{};
  for (size_t i = 0; i < sizeof(T); ++i) copy.of[i] = bytes[i];
  return __builtin_bit_cast(T, copy);
}
