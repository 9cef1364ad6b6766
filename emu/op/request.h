#pragma once

#include "emu/compile/invocation.h"
#include "emu/data/compare.h"
#include "emu/op/numbers.h"

namespace ascemu::op {

// NAME=VALUE on the command line.
struct Named {
  std::string name;
  std::string value;
};

// The values given under a name, in order.
std::vector<std::string> values_named(const std::vector<Named>& given, std::string_view name);
// Refuses any other name, and says which there are.
void check_names(const std::vector<Named>& given, std::string_view option, const std::vector<std::string>& known);

// What `ascemu op` and `ascemu launch` both take.
struct Request {
  // The user's compiler flags.
  compile::Invocation flags;
  // A folder that lasts until the process has ended.
  std::filesystem::path scratch;
  std::string kernel;
  std::vector<Named> outputs;
  std::vector<Named> expectations;
  Tolerance tolerance;
  uint64_t seed = 0;
};

}  // namespace ascemu::op
