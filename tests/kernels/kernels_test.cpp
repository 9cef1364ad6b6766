#include <gmock/gmock.h>

#include "tests/support/workspace.h"

namespace ascemu::test {
namespace {

std::filesystem::path examples_folder() { return source_folder() / "kernels"; }

std::vector<std::string> example_names() {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(examples_folder())) {
    if (entry.path().extension() == ".asc") names.push_back(entry.path().stem());
  }
  return names;
}

// One build cache serves every test.
const Workspace& examples_workspace() {
  static const Workspace workspace;
  return workspace;
}

Outcome run_example(const std::string& name, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"run", examples_folder() / (name + ".asc")});
  return examples_workspace().ascemu(arguments);
}

using Example = testing::TestWithParam<std::string>;

TEST_P(Example, VerifiesItselfWithNoFindingsOnOneAndTwoThreads) {
  const Outcome serial = run_example(GetParam(), {"--threads", "1", "--report", "report.json"});
  ASSERT_EQ(serial.status, 0) << serial;
  EXPECT_THAT(serial.output, testing::MatchesRegex(GetParam() + ": [0-9]+ elements verified\n"));
  EXPECT_TRUE(examples_workspace().report("report.json").findings.empty()) << serial;

  const Outcome parallel = run_example(GetParam(), {"--threads", "2"});
  EXPECT_EQ(parallel.status, 0) << parallel;
  EXPECT_EQ(parallel.output, serial.output);
  EXPECT_EQ(parallel.errors, serial.errors);
}

TEST_P(Example, IsRightWhenEveryPipeRunsAsLateAsItMay) {
  const Outcome late = run_example(GetParam(), {"--schedule", "late"});
  EXPECT_EQ(late.status, 0) << late;
}

TEST_P(Example, RecordsTheSameTraceOnOneAndTwoThreadsAndReplaysIt) {
  const Workspace& workspace = examples_workspace();
  for (const std::string threads : {"1", "2"}) {
    ASSERT_EQ(run_example(GetParam(), {"--threads", threads, "--record", threads + ".atrace"}).status, 0);
  }
  EXPECT_TRUE(workspace.read("1.atrace") == workspace.read("2.atrace"));
  const Outcome replayed = workspace.ascemu({"replay", "1.atrace", "2.atrace", "--threads", "2"});
  EXPECT_EQ(replayed.status, 0) << replayed;
}

INSTANTIATE_TEST_SUITE_P(Kernels, Example, testing::ValuesIn(example_names()),
                         [](const auto& test) { return test.param; });

TEST(MatmulExample, TakesRaggedSizes) {
  const Outcome tiny = run_example("matmul", {"--", "1", "1", "1"});
  EXPECT_EQ(tiny.output, "matmul: 1 elements verified\n") << tiny;
  const Outcome ragged = run_example("matmul", {"--", "129", "263", "321"});
  EXPECT_EQ(ragged.status, 0) << ragged;
}

}  // namespace
}  // namespace ascemu::test
