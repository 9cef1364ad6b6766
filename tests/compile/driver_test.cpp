#include <gmock/gmock.h>

#include <future>

#include "emu/compile/invocation.h"
#include "tests/support/workspace.h"

namespace ascemu::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using Words = std::vector<std::string>;

TEST(Invocation, TakesTheVendorsFlagsAndPassesOnClangs) {
  const compile::Invocation call = compile::parse_invocation(
      Words{"--npu-soc=Ascend910B4", "-dc", "--cce-auto-sync=off", "--cce-simd-vf-fusion=false", "--run-mode=sim",
            "--sanitizer", "-mllvm", "-cce-aicore-stack-size=0x8000", "-I", "a b", "-DX=1", "-O3", "-xasc", "k.cpp"});
  EXPECT_EQ(call.target().npu_arch, 2201);
  EXPECT_EQ(call.product, compile::Product::Object);
  EXPECT_FALSE(call.auto_sync);
  EXPECT_THAT(call.flags, ElementsAre("-I", "a b", "-D", "X=1", "-O3"));
  EXPECT_THAT(call.inputs, ElementsAre(testing::FieldsAre("k.cpp", compile::Language::Asc)));
}

TEST(CommandLine, IgnoresAnotherCopyOfAscemuInTheCurrentFolder) {
  const Workspace workspace;
  std::filesystem::create_directories(workspace / "isa/kernel");
  workspace.write("isa/kernel/keywords.h", "#error the wrong copy\n");
  workspace.write("empty.asc", "__global__ __vector__ void empty() {}\n");
  const Outcome outcome = workspace.ascemu({"cc", "-fsyntax-only", "empty.asc"});
  EXPECT_EQ(outcome.status, 0) << outcome;
}

TEST(VendorHeaders, BringTheStandardHeadersAndConstantsThatProgramsCountOn) {
  const Workspace workspace;
  workspace.write("names.asc", R"(#include "kernel_operator.h"
#include "tiling/tiling_api.h"
std::mutex guard;
std::map<int, complex64> table;
static_assert(AscendC::VECTOR_REG_WIDTH / AscendC::ONE_BLOCK_SIZE == 8);
)");
  const Outcome outcome = workspace.ascemu({"cc", "-fsyntax-only", "--npu-arch=dav-3510", "names.asc"});
  EXPECT_EQ(outcome.status, 0) << outcome;
}

TEST(CommandLine, HelpAndVersionSucceed) {
  const Workspace workspace;
  const std::pair<Words, const char*> cases[] = {{{"--help"}, "ascemu run add.asc"},
                                                 {{"--version"}, "ascemu 0."},
                                                 {{"run", "--help"}, "--soc NAME"},
                                                 {{"help", "cc"}, "--npu-arch"}};
  for (const auto& [arguments, text] : cases) {
    const Outcome outcome = workspace.ascemu(arguments);
    EXPECT_EQ(outcome.status, 0) << outcome;
    EXPECT_THAT(outcome.output, HasSubstr(text));
  }
}

TEST(CommandLine, AWrongCallOrACompileErrorIsNamedAndEndsWithStatus2) {
  const Workspace workspace;
  workspace.write("plain.asc", "__global__ __vector__ void k() {}\nint main() {\n  k();\n}\n");
  workspace.write("ratio.asc", "__global__ __mix__(2, 1) void k() {}\n");
  workspace.write("cube.asc",
                  "__global__ __vector__ void v() {}\n#define ON(k) __##k##__\n"
                  "__global__ ON(cube) void c() {}\nstatic_assert(g_coreType != AscendC::AIC);\n");
  const std::pair<Words, const char*> cases[] = {
      {{"walk"}, "'walk' is not a command"},
      {{"run"}, "nothing to run"},
      {{"run", "absent.asc"}, "cannot read absent.asc"},
      {{"run", "plain.asc", "--soc", "999"}, "999"},
      {{"run", "plain.asc", "--threads"}, "threads"},
      {{"run", "plain.asc", "--no-such-option"}, "--no-such-option"},
      {{"run", "plain.asc", "--npu-arch", "dav-1001"}, "does not model the architecture 'dav-1001'"},
      {{"cc", "plain.asc", "--cce-auto-sync=maybe"}, "on or off"},
      {{"cc", "plain.asc", "-o", "./plain.asc"}, "overwrite"},
      {{"cc", "plain.asc", "-o"}, "-o needs a value"},
      {{"run", "plain.asc"}, "plain.asc:3:3: error: a kernel must be launched with <<<"},
      {{"cc", "-c", "ratio.asc"}, "__mix__ takes"},
      {{"cc", "-c", "cube.asc"}, "cube.asc:4:15: error: static assertion"},
  };
  for (const auto& [arguments, text] : cases) {
    const Outcome outcome = workspace.ascemu(arguments);
    EXPECT_EQ(outcome.status, 2) << outcome;
    EXPECT_THAT(outcome.errors, HasSubstr(text));
  }
}

TEST(CommandLine, AProgramThatFailsOnItsOwnEndsWithStatus1AndAFreshReport) {
  const Workspace workspace;
  workspace.write("exit.c",
                  "#include <stdlib.h>\nint main(int n, char** v) { return n > 1 ? atoi(v[1]) : (abort(), 0); }");
  for (const auto& [argument, status] : {std::pair{"0", 0}, {"1", 1}, {"2", 1}, {"3", 1}}) {
    workspace.write("report.json", R"({"version": 1, "launches": [{"kernel": "old"}], "findings": []})");
    EXPECT_EQ(workspace.ascemu({"run", "exit.c", "--report=report.json", "--", argument}).status, status);
    EXPECT_THAT(workspace.report("report.json").kernels, ElementsAre());
  }
  const Outcome crash = workspace.ascemu({"run", "exit.c"});
  EXPECT_EQ(crash.status, 1);
  EXPECT_THAT(crash.errors, HasSubstr("Aborted"));
}

TEST(Passes, AVectorKernelNeedsNoCubePassAndItsOwnObjectsNoRangeTests) {
  const Workspace workspace;
  workspace.write("k.cpp", R"(
    static_assert(g_coreType != AscendC::AIC && ASCEMU_AUTO_SYNC == 0);
    extern "C" void use(int);
    struct Sum {
      __attribute__((noinline)) __aicore__ void add(const int& value) { total += value; }
      int total = 0;
    };
    __global__ __vector__ void k(int count) {
      Sum sum;
      const auto step = [&](int i) { sum.add(i * count); };
      for (int i = 0; i < count; ++i) step(i);
      use(sum.total);
    })");
  const Outcome built = workspace.ascemu({"cc", "-c", "k.cpp", "--cce-auto-sync=off"});
  ASSERT_EQ(built.status, 0) << built;
  EXPECT_THAT(workspace.run({"nm", "--undefined-only", "k.o"}).output,
              testing::AllOf(HasSubstr(" use"), Not(HasSubstr("ascemu_raw"))));
}

TEST(Passes, ALaunchIsFoundInAHeaderThatAMacroNamesAndThatWindowsSaved) {
  const Workspace workspace;
  workspace.write("a;b/launch.h",
                  "\xEF\xBB\xBF#pragma once\r\n#include \"kernel.h\"\r\n// \xBA\xCB\xCA\xFD\r\n"
                  "inline void go() { k<<<2>>>(); }\r\n");
  workspace.write("a;b/kernel.h", "__global__ __vector__ void k() {}\r\n");
  workspace.write("main.asc",
                  "#include HEADER\n#include HEADER\n#include \"acl/acl.h\"\n"
                  "int main() { aclrtSetDevice(0); go(); return aclrtSynchronizeDevice(); }\n");
  const Outcome outcome = workspace.ascemu({"run", "main.asc", "-DHEADER=\"a;b/launch.h\"", "--report", "report.json"});
  ASSERT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(workspace.report("report.json").kernels, ElementsAre("k"));
}

class Cache : public testing::Test {
 protected:
  Cache() {
    workspace_.write("main.c",
                     "#include <stdio.h>\n#include <near.h>\n#include FAR\n"
                     "int main() { printf(\"%d\", NEAR + VALUE + EXTRA); }\n");
    workspace_.write("second/near.h", "#define NEAR 100\n");
    workspace_.write("far.h", "#define VALUE 10\n");
  }

  std::string printed(const std::string& extra = "1", const Words& environment = {}) const {
    const Outcome outcome =
        workspace_.ascemu({"run", "main.c", "-Ifirst", "-Isecond", "-DFAR=\"far.h\"", "-DEXTRA=" + extra}, environment);
    return outcome.status == 0 ? outcome.output : outcome.errors;
  }

  Workspace workspace_;
};

TEST_F(Cache, NoticesChangedFlagsChangedHeadersAndAHeaderThatHidesAnother) {
  EXPECT_EQ(printed(), "111");
  EXPECT_EQ(printed("2"), "112");
  const auto before = std::filesystem::last_write_time(workspace_ / "far.h");
  workspace_.write("far.h", "#define VALUE 20\n");
  std::filesystem::last_write_time(workspace_ / "far.h", before);
  EXPECT_EQ(printed(), "121");
  workspace_.write("first/near.h", "#define NEAR 200\n");
  EXPECT_EQ(printed(), "221");
}

TEST_F(Cache, ServesParallelRunsAndThenRunsNoCompiler) {
  const Words own_cache = {"XDG_CACHE_HOME=" + (workspace_ / "cache").string()};
  std::future<std::string> runs[3];
  for (auto& run : runs) run = std::async(std::launch::async, [&] { return printed("1", own_cache); });
  for (auto& run : runs) EXPECT_EQ(run.get(), "111");
  // Clang would act on this variable, and fail.
  EXPECT_EQ(printed("1", {own_cache[0], "CCC_OVERRIDE_OPTIONS=+--no-such-option"}), "111");
  EXPECT_THAT(printed("2", {own_cache[0], "CCC_OVERRIDE_OPTIONS=+--no-such-option"}), HasSubstr("no-such-option"));
}

TEST_F(Cache, IsOptional) { EXPECT_EQ(printed("1", {"XDG_CACHE_HOME=" + (workspace_ / "main.c").string()}), "111"); }

TEST(Package, AMovedInstallationBuildsAndRebuildsAProjectOfLibrariesAndMixedLanguages) {
  const Workspace workspace;
  workspace.copy("tests/compile/project");
  const auto cmake = [&workspace](Words arguments) {
    arguments.insert(arguments.begin(), "cmake");
    const Outcome outcome = workspace.run(arguments);
    EXPECT_EQ(outcome.status, 0) << outcome;
  };
  cmake({"--install", build_folder(), "--prefix", workspace / "installed"});
  std::filesystem::rename(workspace / "installed", workspace / "moved");
  cmake({"-B", "build", "-G", "Ninja", "-DCMAKE_PREFIX_PATH=" + (workspace / "moved").string()});
  cmake({"--build", "build"});
  EXPECT_EQ(workspace.run({workspace / "build/linked_as_asc"}).output, "1 20\n");

  workspace.write("cube_only.h", "constexpr int kCubeValue = 30;\n");
  cmake({"--build", "build"});
  EXPECT_EQ(workspace.run({workspace / "build/linked_as_cxx"}).output, "1 30\n");
}

}  // namespace
}  // namespace ascemu::test
