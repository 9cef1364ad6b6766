#include <gmock/gmock.h>

#include <algorithm>

#include "tests/examples/mutant.h"
#include "tests/support/workspace.h"

namespace ascemu::test {
namespace {

std::filesystem::path examples_folder() { return source_folder() / "kernels"; }

// A kernel that needs one generation lies in a folder of that name, such as "dav-3510/softmax".
std::vector<std::string> example_names() {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(examples_folder())) {
    std::filesystem::path name = entry.path().lexically_relative(examples_folder());
    const bool is_example = !name.has_parent_path() || name.string().starts_with("dav-");
    if (is_example && name.extension() == ".asc") names.push_back(name.replace_extension());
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
  if (name.starts_with("dav-")) arguments.insert(arguments.begin() + 1, "--npu-arch=" + name.substr(0, name.find('/')));
  return examples_workspace().ascemu(arguments);
}

using Example = testing::TestWithParam<std::string>;

TEST_P(Example, VerifiesItselfWithNoFindingsOnOneAndTwoThreads) {
  const Outcome serial = run_example(GetParam(), {"--threads", "1", "--report", "report.json"});
  ASSERT_EQ(serial.status, 0) << serial;
  const std::string name = std::filesystem::path(GetParam()).filename();
  EXPECT_THAT(serial.output, testing::MatchesRegex(name + ": [0-9]+ elements verified\n"));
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

// What SIMT threads store is fixed by the recording, so their atomics agree only under one order of the cores.
void expect_found_and_mended(Mutant& mutant, const Mutant::Result& right, const Mutant::Result& right_if_late) {
  const Mutant::Result checked = mutant.run("program", true);
  ASSERT_EQ(checked.end, LaunchEnd::Completed);
  if (checked.errors.empty()) {
    for (const char* schedule : {"program", "late", "random:1", "random:2"}) {
      EXPECT_TRUE(mutant.run(schedule, false).gm == right.gm) << "no finding, but wrong under " << schedule;
    }
    return;
  }
  for (const Finding& finding : checked.errors)
    ASSERT_TRUE(mutant.apply_fix(finding)) << finding.message << ": " << finding.fix;
  const Mutant::Result mended = mutant.run("late", true);
  for (const Finding& finding : mended.errors) ADD_FAILURE() << "after the fix: " << finding.message;
  EXPECT_TRUE(mended.gm == right_if_late.gm);
}

TEST_P(Example, LosesNoFlagOrBarrierUnnoticedAndIsMendedByTheSuggestedFix) {
  const Outcome recorded = run_example(GetParam(), {"--record", "example.atrace"});
  ASSERT_EQ(recorded.status, 0) << recorded;
  const Mutant original(examples_workspace() / "example.atrace");
  const Mutant::Result right = original.run("program", true);
  ASSERT_TRUE(right.errors.empty());
  const Mutant::Result right_if_late = GetParam() == "dav-3510/histogram" ? original.run("late", true) : right;
  std::vector<Mutant> mutants = original.without_each_synchronisation();
  EXPECT_FALSE(mutants.empty());
  for (Mutant& mutant : mutants) {
    SCOPED_TRACE("without " + mutant.dropped());
    expect_found_and_mended(mutant, right, right_if_late);
  }
}

INSTANTIATE_TEST_SUITE_P(Kernels, Example, testing::ValuesIn(example_names()), [](const auto& test) {
  std::string name = test.param;
  std::ranges::replace_if(name, [](char letter) { return letter == '-' || letter == '/'; }, '_');
  return name;
});

TEST(MatmulExample, TakesRaggedSizes) {
  const Outcome tiny = run_example("matmul", {"--", "1", "1", "1"});
  EXPECT_EQ(tiny.output, "matmul: 1 elements verified\n") << tiny;
  const Outcome ragged = run_example("matmul", {"--", "129", "263", "321"});
  EXPECT_EQ(ragged.status, 0) << ragged;
}

}  // namespace
}  // namespace ascemu::test
