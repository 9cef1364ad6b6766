#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "isa/host/context.h"

// `ascemu test` runs an operator's tiling tests only to learn which calls they make. Their platforms are made up and
// their expected tilings belong to those, so no tiling function runs and no expectation is checked.

namespace ascemu::host {

struct UnitTest {
  std::string name;
  const char* file;
  int line;
  std::function<void()> run;
};

// What a test hands to a tiling function.
struct TilingCall {
  // One for each input or output, as the test counts them. They may be missing, and need not fit the definition.
  std::vector<uint32_t> input_counts;
  std::vector<uint32_t> output_counts;
  // As `ascemu op` takes them, in order.
  std::vector<std::string> attributes;
  // Nothing where the test holds a place.
  std::vector<std::optional<gert::Tensor>> inputs;
  std::vector<std::optional<gert::Tensor>> outputs;
};

struct UnitTests {
  // Each adds tests. Parameters may be made from variables that are initialised later than the test is registered.
  std::vector<std::function<void(std::vector<UnitTest>&)>> makers;
  std::function<void(const std::string& op_type, const TilingCall& call)> on_tiling;
  // The test expects the last call to fail.
  std::function<void()> on_failure_expected;
  // What tests are told that /proc/self/exe is.
  std::string program;
};

UnitTests& unit_tests();

}  // namespace ascemu::host
