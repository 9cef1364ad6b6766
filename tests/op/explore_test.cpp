#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <regex>

#include "tests/support/workspace.h"

namespace ascemu::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* kTailKernel = "tail/op_kernel/tail.cpp";

// An operator that passes its one case, and races on rows of more than 2,048 elements.
class Exploring : public testing::Test {
 protected:
  static const Workspace& folder() {
    static const Workspace workspace;
    return workspace;
  }
  static void SetUpTestSuite() { folder().copy("tests/op/explored"); }

  static Outcome explore(const char* jobs) {
    return folder().ascemu(
        {"test", "tail", "--explore", "16", "--jobs", jobs, "--threads", jobs, "--report", "r.json"});
  }
  static std::string line_of(const char* text) { return std::to_string(folder().line_of(kTailKernel, text)); }
};

TEST_F(Exploring, FindsAndShrinksAFaultThatTheOwnCaseMissesAndSaysHowToRepeatIt) {
  const Outcome outcome = explore("1");
  EXPECT_EQ(outcome.status, 3) << outcome;
  const std::string cause = "race at " + std::string(kTailKernel) + ":" + line_of("// the load");
  EXPECT_THAT(outcome.output, HasSubstr("2 of 2 tiling keys"));
  const nlohmann::json report = folder().json("r.json");
  EXPECT_EQ(report["cases"][0]["outcome"], "not-compared");
  // A bias of another length than the rows would be read out of bounds.
  for (const nlohmann::json& finding : report["findings"]) EXPECT_EQ(finding["kind"], "race");

  std::smatch shown;
  ASSERT_TRUE(std::regex_search(outcome.output, shown,
                                std::regex(cause + R"(\n.*\n +ascemu (op .*:1x(\d+) .*)\n +(.*\n) +(.*\n))")))
      << outcome;
  EXPECT_GT(std::stoi(shown[2]), 2048);
  EXPECT_LT(std::stoi(shown[2]), 3000);
  const Outcome by_command = folder().run({"/bin/sh", "-c", "\"$0\" " + shown[1].str(), build_folder() / "bin/ascemu"});
  EXPECT_EQ(by_command.status, 3) << by_command;
  EXPECT_THAT(by_command.errors, HasSubstr("[race]"));

  folder().write("tail/tests/ttk_kernel_found.csv", shown[3].str() + shown[4].str());
  const Outcome by_row = folder().ascemu({"test", "tail", "--filter", "tail/explored*"});
  std::filesystem::remove(folder() / "tail/tests/ttk_kernel_found.csv");
  EXPECT_THAT(by_row.output, HasSubstr(cause));

  // The command repeats the option.
  EXPECT_EQ(std::regex_replace(explore("3").output, std::regex("--threads 3"), "--threads 1"), outcome.output);
}

TEST_F(Exploring, CoverageTellsTheLinesAndKeysThatRanFromThoseThatDidNot) {
  const Outcome outcome = folder().ascemu({"test", "tail", "--coverage", "test.info"});
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.errors, testing::ContainsRegex("coverage: [0-9]+ of [0-9]+ kernel lines .*1 of 2 tiling keys"));
  const std::string lcov = folder().read("test.info");
  EXPECT_THAT(lcov, HasSubstr("SF:" + (folder() / kTailKernel).string() + "\n"));
  EXPECT_THAT(lcov, HasSubstr("DA:" + line_of("// the load") + ",1\n"));
  EXPECT_THAT(lcov, HasSubstr("DA:" + line_of("// never") + ",0\n"));
  EXPECT_THAT(lcov, HasSubstr("FNDA:1,tiling_key_1\nFNDA:0,tiling_key_2\n"));
  EXPECT_THAT(lcov, Not(HasSubstr("isa/kernel")));

  const std::vector<std::string> call = {
      "op", "tail", "--input", "x=random:float32:2x8", "--input", "bias=random:float32:8", "--coverage"};
  const auto with = [&call](const char* file) {
    std::vector<std::string> words = call;
    words.emplace_back(file);
    return folder().ascemu(words);
  };
  EXPECT_EQ(with("op.info").status, 0);
  EXPECT_EQ(folder().read("op.info"), lcov);
  EXPECT_THAT(with(kTailKernel).errors, HasSubstr("would overwrite"));
}

TEST_F(Exploring, AResultThatOverflowedIsTracedToItsInstructionUnasked) {
  const std::string warning = "tail.cpp:" + line_of("Add(sum") + ": warning: finite numbers give an infinity";
  const Outcome outcome = folder().ascemu(
      {"op", "tail", "--input", "x=3e38:float32:1x8", "--input", "bias=3e38:float32:8", "--expect", "y=1:float32:1x8"});
  EXPECT_EQ(outcome.status, 1) << outcome;
  EXPECT_THAT(outcome.errors, HasSubstr(warning));

  folder().write(
      "tail/tests/ttk_kernel_large.csv",
      "testcase_name,input_shapes,input_data_ranges\nlarge,\"((1, 8), (8,))\",\"((3e38, 3e38), (3e38, 3e38))\"\n");
  folder().write("tail/tests/golden.py",
                 "__golden__ = {'kernel': {'tail': 'golden'}}\ndef golden(x, bias, **kwargs):\n    return x\n");
  const Outcome tested = folder().ascemu({"test", "tail", "--filter", "tail/large", "--python", "/usr/bin/python3"});
  for (const char* file : {"ttk_kernel_large.csv", "golden.py"})
    std::filesystem::remove(folder() / "tail/tests" / file);
  EXPECT_THAT(tested.output, HasSubstr(warning)) << tested;
}

}  // namespace
}  // namespace ascemu::test
