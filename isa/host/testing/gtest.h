#pragma once

#include <sys/types.h>

#include <iostream>
#include <memory>
#include <sstream>
#include <tuple>

#include "isa/host/testing/unit_tests.h"

// As much of GoogleTest as it takes to run tiling tests for their calls.

namespace testing {

class Test {
 public:
  virtual ~Test() = default;
  static void SetUpTestCase() {}
  static void TearDownTestCase() {}
  static void SetUpTestSuite() {}
  static void TearDownTestSuite() {}
  static bool HasFatalFailure() { return false; }
  static bool HasFailure() { return false; }

 protected:
  virtual void SetUp() {}
  virtual void TearDown() {}
};

template <class Parameter>
class WithParamInterface {
 public:
  using ParamType = Parameter;
  static const Parameter& GetParam() { return *ascemu_parameter; }
  static inline const Parameter* ascemu_parameter = nullptr;
};

template <class Parameter>
class TestWithParam : public Test, public WithParamInterface<Parameter> {};

template <class Parameter>
struct TestParamInfo {
  Parameter param;
  size_t index;
};

class Message {
 public:
  template <class Value>
  const Message& operator<<(const Value& /*value*/) const {
    return *this;
  }
  const Message& operator<<(std::ostream& (* /*manipulator*/)(std::ostream&)) const { return *this; }
};

template <class Container>
auto ValuesIn(const Container& values) {
  return std::vector(std::begin(values), std::end(values));
}

template <class... Value>
auto Values(Value... values) {
  return std::vector<std::common_type_t<Value...>>{values...};
}

}  // namespace testing

namespace ascemu::host {

// Tests are compiled without access control, since their classes keep these members to themselves.
template <class Body>
struct TestRunner {
  static void run() {
    Body::SetUpTestCase();
    Body::SetUpTestSuite();
    Body test;
    test.SetUp();
    test.TestBody();
  }
};

template <class Body>
bool register_test(const char* name, const char* file, int line) {
  unit_tests().makers.push_back([=](auto& tests) { tests.push_back({name, file, line, TestRunner<Body>::run}); });
  return true;
}

template <class Suite>
inline std::vector<UnitTest> parameterised_tests;

template <class Suite, class Generate>
bool instantiate_tests(Generate generate) {
  unit_tests().makers.push_back([=](std::vector<UnitTest>& tests) {
    const auto given = generate();
    const auto values = std::make_shared<std::vector<typename Suite::ParamType>>(given.begin(), given.end());
    for (const UnitTest& test : parameterised_tests<Suite>) {
      for (size_t i = 0; i < values->size(); ++i) {
        tests.push_back({test.name + "." + std::to_string(i), test.file, test.line, [=] {
                           const typename Suite::ParamType value = (*values)[i];
                           Suite::ascemu_parameter = &value;
                           test.run();
                         }});
      }
    }
  });
  return true;
}

template <class... Values>
testing::Message evaluate(const Values&... /*values*/) {
  return {};
}

template <class A, class B>
testing::Message compare_statuses(const A& a, const B& b, bool should_be_equal) {
  if constexpr (std::is_same_v<A, ge::graphStatus> && std::is_same_v<B, ge::graphStatus>) {
    const ge::graphStatus worse = std::max(a, b);
    const bool is_failure = worse == ge::GRAPH_FAILED || worse == ge::GRAPH_PARAM_INVALID;
    if (should_be_equal ? is_failure : worse == ge::GRAPH_SUCCESS) unit_tests().on_failure_expected();
  }
  return {};
}

}  // namespace ascemu::host

// The linker sends the tests' calls of readlink here.
extern "C" ssize_t __real_readlink(const char* link, char* target, size_t capacity);
extern "C" [[gnu::used]] inline ssize_t __wrap_readlink(const char* link, char* target, size_t capacity) {
  if (std::string_view(link) != "/proc/self/exe") return __real_readlink(link, target, capacity);
  return static_cast<ssize_t>(ascemu::host::unit_tests().program.copy(target, capacity));
}

// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are names of classes.
#define ASCEMU_TEST_CLASS(suite, name, Base, registration) \
  struct suite##_##name##_Test : Base {                    \
    void TestBody();                                       \
  };                                                       \
  ASCEMU_AT_LOAD = registration;                           \
  void suite##_##name##_Test::TestBody()
#define ASCEMU_PLAIN_TEST(suite, name, Base) \
  ASCEMU_TEST_CLASS(suite, name, Base, ::ascemu::host::register_test<suite##_##name##_Test>(#name, __FILE__, __LINE__))

#define TEST(suite, name) ASCEMU_PLAIN_TEST(suite, name, ::testing::Test)
#define TEST_F(suite, name) ASCEMU_PLAIN_TEST(suite, name, suite)
#define TEST_P(suite, name)                                                                            \
  ASCEMU_TEST_CLASS(suite, name, suite,                                                                \
                    &::ascemu::host::parameterised_tests<suite>.emplace_back(::ascemu::host::UnitTest{ \
                        #name, __FILE__, __LINE__, ::ascemu::host::TestRunner<suite##_##name##_Test>::run}))
#define INSTANTIATE_TEST_SUITE_P(prefix, suite, ...) \
  ASCEMU_AT_LOAD = ::ascemu::host::instantiate_tests<suite>([] { return std::get<0>(std::make_tuple(__VA_ARGS__)); })
#define INSTANTIATE_TEST_CASE_P INSTANTIATE_TEST_SUITE_P
// NOLINTEND(bugprone-macro-parentheses)

#define EXPECT_EQ(...) ::ascemu::host::compare_statuses(__VA_ARGS__, true)
#define EXPECT_NE(...) ::ascemu::host::compare_statuses(__VA_ARGS__, false)
#define EXPECT_TRUE(...) ::ascemu::host::evaluate(__VA_ARGS__)
#define EXPECT_THAT(value, ...) EXPECT_TRUE(value)
#define EXPECT_NO_THROW(...) \
  (void)[&] { __VA_ARGS__; } \
  (), ::testing::Message()
#define EXPECT_ANY_THROW(...) ::testing::Message()
#define EXPECT_THROW EXPECT_ANY_THROW
#define EXPECT_FALSE EXPECT_TRUE
#define EXPECT_LT EXPECT_TRUE
#define EXPECT_LE EXPECT_TRUE
#define EXPECT_GT EXPECT_TRUE
#define EXPECT_GE EXPECT_TRUE
#define EXPECT_NEAR EXPECT_TRUE
#define EXPECT_STREQ EXPECT_TRUE
#define EXPECT_STRNE EXPECT_TRUE
#define EXPECT_FLOAT_EQ EXPECT_TRUE
#define EXPECT_DOUBLE_EQ EXPECT_TRUE
#define ASSERT_EQ EXPECT_EQ
#define ASSERT_NE EXPECT_NE
#define ASSERT_THAT EXPECT_THAT
#define ASSERT_NO_THROW EXPECT_NO_THROW
#define ASSERT_NO_FATAL_FAILURE EXPECT_NO_THROW
#define ASSERT_TRUE EXPECT_TRUE
#define ASSERT_FALSE EXPECT_TRUE
#define ASSERT_LT EXPECT_TRUE
#define ASSERT_LE EXPECT_TRUE
#define ASSERT_GT EXPECT_TRUE
#define ASSERT_GE EXPECT_TRUE
#define ASSERT_NEAR EXPECT_TRUE
#define ASSERT_STREQ EXPECT_TRUE
#define ASSERT_FLOAT_EQ EXPECT_TRUE
#define ASSERT_DOUBLE_EQ EXPECT_TRUE
#define SCOPED_TRACE EXPECT_ANY_THROW
#define ADD_FAILURE EXPECT_ANY_THROW
#define SUCCEED EXPECT_ANY_THROW
#define FAIL EXPECT_ANY_THROW
#define GTEST_SKIP() std::_Exit(0), ::testing::Message()
