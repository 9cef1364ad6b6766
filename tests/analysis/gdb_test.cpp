#include <gmock/gmock.h>

#include "tests/analysis/cases.h"

namespace ascemu::test {
namespace {

TEST(Gdb, PrintsScalarsAndTheValuesOfTensors) {
  std::vector<std::string> command = {"gdb", "-nx", "-batch", "-x", build_folder() / "lib/ascemu/printers.py"};
  for (const std::string& line : std::vector<std::string>{"set debuginfod enabled off",
                                                          "break " + case_line("loads.FreeTensor") + " if tile == 1",
                                                          "run", "print iteration", "print out", "print in"}) {
    command.insert(command.end(), {"-ex", line});
  }
  command.insert(command.end(), {"--args", "./cases", "wrong"});
  const Outcome outcome = cases().run(command);
  EXPECT_THAT(outcome.output, testing::HasSubstr("$1 = 1\n$2 = 64 float at UB+0x200 = {193, 196, 199,")) << outcome;
  EXPECT_THAT(outcome.output, testing::HasSubstr("$3 = 64 float at UB+0x100 = {64, 65, 66,"));
}

}  // namespace
}  // namespace ascemu::test
