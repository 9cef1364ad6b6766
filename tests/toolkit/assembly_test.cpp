#include <gmock/gmock.h>

#include "tests/support/workspace.h"

namespace ascemu::test {
namespace {

TEST(CardAssembly, MovesSpecialRegistersAndKeepsItsLines) {
  Workspace workspace;
  workspace.copy("tests/toolkit/project");
  const Outcome built = workspace.ascemu({"cc", "assembly.asc", "-o", "assembly"});
  ASSERT_EQ(built.status, 0) << built;

  // Only lanes 1 and 66 are set, and the counter has moved.
  const Outcome outcome = workspace.ascemu({"run", "assembly"});
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_EQ(outcome.output,
            "masked: 0 1 0 0 1 1 " + std::to_string(workspace.line_of("assembly.asc", "__LINE__")) + "\n");
}

}  // namespace
}  // namespace ascemu::test
