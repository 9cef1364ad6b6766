#include "tests/op/arrays.h"

namespace ascemu::test {
namespace {

// "cpu" is ICPU_RUN_KF with tikicpulib, and "npu" is ACLRT_LAUNCH_KERNEL with ascendc_library().
using Harness = testing::TestWithParam<std::string>;

TEST_P(Harness, BuildsFromItsOwnCmakeFileAndRuns) {
  const Workspace workspace;
  workspace.copy("tests/op/harness");
  const std::string toolkit = build_folder() / "lib/ascemu/toolkit";
  for (const Words& command :
       {Words{"cmake", "-B", "build", "-G", "Ninja", "-DRUN_MODE=" + GetParam(), "-DTOOLKIT=" + toolkit},
        Words{"cmake", "--build", "build"}}) {
    const Outcome outcome = workspace.run(command);
    ASSERT_EQ(outcome.status, 0) << outcome;
  }
  const Outcome outcome = workspace.run({workspace / "build/main"});
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_EQ(outcome.output, "272\n");
  EXPECT_EQ(outcome.errors, "");
}

INSTANTIATE_TEST_SUITE_P(RunMode, Harness, testing::Values("cpu", "npu"));

}  // namespace
}  // namespace ascemu::test
