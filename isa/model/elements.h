#pragma once

#include <cstring>

#include "isa/model/dtype.h"

// Taking elements apart, where their type is known only at run time.

namespace ascemu {

// Element `index` of those that start at `first`, in the low bits.
inline uint64_t element_bits(DType type, const void* first, int64_t index) {
  const int64_t bit = index * bits_of(type);
  uint64_t bits = 0;
  std::memcpy(&bits, static_cast<const char*>(first) + bit / 8, bytes_of(type));
  return bits_of(type) < 8 ? bits >> bit % 8 & ((1U << bits_of(type)) - 1) : bits;
}

// The low `width` bits, as a signed number.
constexpr int64_t sign_extended(uint64_t bits, uint32_t width) {
  return static_cast<int64_t>(bits << (64 - width)) >> (64 - width);
}

// The type of the real and of the imaginary part.
constexpr DType part_type_of(DType complex) { return complex == DType::C32 ? DType::F16 : DType::F32; }

}  // namespace ascemu
