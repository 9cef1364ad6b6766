#pragma once

#include <gmock/gmock.h>

#include "tests/support/workspace.h"

namespace ascemu::test {

using Words = std::vector<std::string>;

// Spelled out from NumPy's description of the format, apart from the product's writer.
inline std::string npy_file(const std::string& type, const std::string& shape, const std::string& data,
                            bool fortran = false, char version = 1) {
  const std::string header =
      "{'descr': '" + type + "', 'fortran_order': " + (fortran ? "True" : "False") + ", 'shape': " + shape + ", }\n";
  std::string length(version == 1 ? 2 : 4, '\0');
  length[0] = static_cast<char>(header.size());
  return std::string("\x93NUMPY") + version + '\0' + length + header + data;
}

// The bytes of `count` elements, each the value of its index.
template <class T, class Value>
std::string elements_by(int64_t count, Value value) {
  std::vector<T> elements(count);
  for (int64_t i = 0; i < count; ++i) elements[i] = static_cast<T>(value(i));
  return {reinterpret_cast<const char*>(elements.data()), count * sizeof(T)};
}

// One build cache serves every test.
inline const Workspace& op_workspace() {
  static const Workspace workspace;
  return workspace;
}

inline Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

inline void expect_refusal(const Words& arguments, const std::string& message) {
  const Outcome outcome = op_workspace().ascemu(arguments);
  EXPECT_EQ(outcome.status, 2) << outcome;
  EXPECT_THAT(outcome.errors, testing::HasSubstr(message));
}

// What a run that ends cleanly prints.
inline std::string clean_output(const Words& arguments) {
  const Outcome outcome = op_workspace().ascemu(arguments);
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_EQ(outcome.errors, "");
  return outcome.output;
}

}  // namespace ascemu::test
