#pragma once

#include <string>

#include "isa/model/dtype.h"

namespace ascemu {

// It holds every 64-bit integer exactly.
using Number = long double;

constexpr bool is_whole(DType type) { return (kSignedTypes | kUnsignedTypes).contains(type) || type == DType::I4; }

// One element.
struct Value {
  DType type = DType::U8;
  uint64_t bits = 0;

  // Element `index` of those that start at `first`.
  static Value read(const void* first, DType type, int64_t index = 0);

  // 0 is the real part, and 1 the imaginary.
  Value part(int which) const;
  // Of a complex value, its magnitude.
  Number exact() const;
  double number() const { return static_cast<double>(exact()); }
  // The fewest digits that give the same value back.
  std::string text() const;
  std::string hex() const;

  bool operator==(const Value&) const = default;
};

}  // namespace ascemu
