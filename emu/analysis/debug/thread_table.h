#pragma once

#include <string>
#include <vector>

#include "emu/analysis/debug/debugger.h"
#include "emu/data/value.h"

namespace ascemu::debug {

// What one thread does in the instruction at the cursor, inside a SIMT function.
struct ThreadRow {
  uint32_t number = 0;
  uint32_t warp = 0;
  std::string name;
  // These are empty for a barrier or a fence. A vector type has several values, and a load leaves none.
  Place place;
  std::string element;
  std::vector<Value> found;
  std::vector<Value> left;
};

// `index` counts the threads of the cursor.
ThreadRow thread_row(const Debugger& debugger, size_t index);
// "1.5 2".
std::string values_text(const std::vector<Value>& values);

}  // namespace ascemu::debug
