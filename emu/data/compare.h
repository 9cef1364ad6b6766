#pragma once

#include <optional>

#include "emu/data/value.h"

namespace ascemu {

// A result may differ from what was expected by `absolute + relative * |expected|`.
struct Limits {
  double relative = 0;
  double absolute = 0;
};

// The limits that a user has stated.
struct Tolerance {
  std::optional<double> relative;
  std::optional<double> absolute;

  // With the usual ones of the type for those that are not stated.
  Limits for_type(DType type) const;
};

// How far `actual` is outside the limits; 0 or less if it is inside. The types may differ. NaN equals NaN, and complex
// numbers are compared part by part.
Number excess_of(Value actual, Value expected, Limits limits);

struct ValueRun {
  DType type;
  const void* first;
};

// A quick test of many values. If it says so, none has an excess; if not, some may have.
bool are_plainly_within(ValueRun actual, ValueRun expected, size_t count, Limits limits);

}  // namespace ascemu
