#include <gmock/gmock.h>

#include <algorithm>

#include "tests/support/workspace.h"

namespace ascemu::test {
namespace {

using testing::HasSubstr;

// One build cache serves every test.
const Workspace& matmul_workspace() {
  static const Workspace workspace;
  return workspace;
}

std::filesystem::path matmul_program(const std::string& name) {
  return source_folder() / "tests/library/matmul/programs" / name;
}

Outcome run_matmul_program(const std::string& name, const std::string& soc, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(),
                   {"run", matmul_program(name), "-I", source_folder(), "--soc", soc, "--report", "report.json"});
  return matmul_workspace().ascemu(arguments);
}

std::vector<Report::Finding> last_matmul_findings() { return matmul_workspace().report("report.json").findings; }

using MatmulOnEveryChip = testing::TestWithParam<std::string>;

TEST_P(MatmulOnEveryChip, RandomProductsMatchTheDefinitionWithNoFindings) {
  const Outcome outcome = run_matmul_program("random_products.asc", GetParam(), {"--", "140"});
  EXPECT_EQ(outcome.output, "140 products verified\n") << outcome;
  EXPECT_TRUE(last_matmul_findings().empty()) << outcome;
}

INSTANTIATE_TEST_SUITE_P(Chips, MatmulOnEveryChip, testing::Values("910B2", "950PR", "310P3"));

using MatmulFromVectorCores = testing::TestWithParam<std::string>;

TEST_P(MatmulFromVectorCores, EveryFormOfCallIsRightInEveryOrderOfThePipes) {
  for (const char* schedule : {"program", "late", "random:1"}) {
    const Outcome outcome = run_matmul_program("calls.asc", GetParam(), {"--schedule", schedule});
    EXPECT_EQ(outcome.status, 0) << outcome;
    EXPECT_EQ(std::ranges::count(outcome.output, '\n'), GetParam() == "950PR" ? 17 : 15);
    EXPECT_TRUE(last_matmul_findings().empty()) << outcome;
  }
}

INSTANTIATE_TEST_SUITE_P(Chips, MatmulFromVectorCores, testing::Values("910B2", "950PR"));

Report::Finding first_finding_of(const std::string& fault) {
  const Outcome outcome = run_matmul_program("calls.asc", "910B2", {"--", fault});
  EXPECT_EQ(outcome.status, 3) << outcome;
  return last_matmul_findings().at(0);
}

bool names_call_on_cube(const Report::Finding& finding, std::string_view text) {
  const int line = matmul_workspace().line_of(matmul_program("calls.asc"), text);
  return std::ranges::any_of(finding.sites,
                             [line](const Report::Site& site) { return site.line == line && site.core == "aic0"; });
}

TEST(MatmulFaults, ReadingAnAsynchronousResultRacesWithTheCallThatAskedForIt) {
  const Report::Finding finding = first_finding_of("result_read_early");
  EXPECT_EQ(finding.kind, "race");
  EXPECT_TRUE(names_call_on_cube(finding, "Nothing waits for this"));
}

TEST(MatmulFaults, APartThatOverrunsItsMatrixIsBlamedOnTheCall) {
  const Report::Finding finding = first_finding_of("tail_forgotten");
  EXPECT_EQ(finding.kind, "out-of-bounds");
  EXPECT_TRUE(names_call_on_cube(finding, "This goes past the end"));
}

TEST(MatmulFaults, ABaseBlockMustFitInL0) {
  EXPECT_THAT(first_finding_of("base_too_large").message,
              HasSubstr("32 x 2048, takes 131072 bytes, and L0A has 65536"));
}

TEST(MatmulFaults, AWaitWithNoAsynchronousCallWouldHang) {
  EXPECT_EQ(first_finding_of("wait_for_nothing").kind, "deadlock");
}

}  // namespace
}  // namespace ascemu::test
