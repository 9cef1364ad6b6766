#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/workspace.h"

namespace ascemu::test {
namespace {

using testing::HasSubstr;

TEST(Terminal, ALongLaunchShowsProgressAndCtrlCLeavesTheReportAndTheTrace) {
  const Workspace workspace;
  workspace.write("endless.asc", R"(#include "kernel_operator.h"
__global__ __vector__ void endless() {
  const AscendC::LocalTensor<float> tile(AscendC::TPosition::VECCALC, 0, 32768);
  while (AscendC::GetBlockIdx() == 1) AscendC::Duplicate(tile, 1.0f, 32768);
}
#include "acl/acl.h"
int main() {
  aclrtSetDevice(0);
  endless<<<3, nullptr, nullptr>>>();
}
)");
  // `script` lends the program a terminal, on which Ctrl-C is typed once progress shows.
  workspace.write("type.sh", R"(touch screen
{ timeout 300 sh -c 'until grep -q "blocks done" screen; do sleep 0.1; done'; printf '\003'; } |
  script -qfc 'exec "$ASCEMU" run endless.asc --report report.json --record run.atrace' screen
)");
  workspace.run({"sh", "type.sh"}, {"ASCEMU=" + (build_folder() / "bin/ascemu").string()});
  const std::string screen = workspace.read("screen");
  EXPECT_THAT(screen, HasSubstr("2 of 3 blocks done"));
  EXPECT_THAT(screen, HasSubstr("endless.asc:4: note: running on aiv1"));
  EXPECT_THAT(workspace.report("report.json").kernels, testing::ElementsAre("endless"));
  const Outcome replay = workspace.ascemu({"replay", "run.atrace"});
  EXPECT_EQ(replay.status, 0) << replay;
}

TEST(Terminal, BashCompletesCommandsOptionsAndChips) {
  const Workspace workspace;
  workspace.write("complete.sh", R"(source "$1"; shift
COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _ascemu "$1"; echo "${COMPREPLY[*]}")");
  const auto completions = [&](std::vector<std::string> words) {
    words.insert(words.begin(),
                 {"bash", "complete.sh", source_folder() / "ui/cli/completion.bash", build_folder() / "bin/ascemu"});
    return workspace.run(words).output;
  };
  EXPECT_EQ(completions({"r"}), "run replay\n");
  EXPECT_EQ(completions({"run", "--sch"}), "--schedule\n");
  EXPECT_EQ(completions({"run", "--soc", "31"}), "310P3 310P1 310P5 310P7\n");
}

TEST(Editors, ClangdReadsAscendCThroughTheRecordedCommands) {
  const Workspace workspace;
  workspace.copy("tests/compile/project");
  workspace.write(
      "typo.asc",
      "#include <algorithm>\n#include \"kernel_operator.h\"\ntemplate <class T>\n__global__ __vector__ void k(T) {\n"
      "  AscendC::PipeBarrier<PIPE_V>();\n}\n"
      "int main() {\n  k<<<1, nullptr, nullptr>>>(1);\n  return AscendC::GetBlokNum();\n}\n");
  for (const char* file : {"typo.asc", "main.cc", "typo.asc"}) {
    workspace.ascemu({"cc", "-fsyntax-only", "--compile-commands=compile_commands.json", file});
  }
  EXPECT_EQ(workspace.json("compile_commands.json").size(), 2);
  const Outcome outcome = workspace.run({"clangd-19", "--check=typo.asc", "--check-locations=false", "--log=error"});
  EXPECT_THAT(outcome.errors, testing::MatchesRegex("[^\n]*Line 9: [^\n]*did you mean 'GetBlockNum'[^\n]*\n"));
}

}  // namespace
}  // namespace ascemu::test
