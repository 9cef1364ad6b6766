#include "emu/base/files.h"
#include "tests/op/arrays.h"

namespace ascemu::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class RepositoryBuild : public testing::Test {
 protected:
  void SetUp() override { workspace_.copy("tests/op/checkouts"); }

  Outcome probe(const Words& more = {}, const Words& environment = {}) const {
    return workspace_.ascemu(Words{"op", "ops/group/probe", "--input", "x=1:int32:1", "--output", "y=:6"} + more,
                             environment);
  }

  Workspace workspace_;
};

TEST_F(RepositoryBuild, NeedsNoFlagsForDependenciesSharedCodeOpbaseOrDefinitions) {
  for (const auto& [chip, number] : {std::pair{"910B2", "910"}, {"950PR", "950"}}) {
    const Outcome outcome = probe({"--soc", chip});
    EXPECT_EQ(outcome.status, 0) << outcome;
    EXPECT_THAT(outcome.output, HasSubstr(std::string("y: int32[6] = [123, 5, ") + number + ", 21, 7, 1]"));
    EXPECT_THAT(outcome.errors, HasSubstr("warning: from tiling"));
    EXPECT_THAT(outcome.errors, Not(HasSubstr("ASCENDC_TPL_SEL does not list")));
  }
}

TEST_F(RepositoryBuild, FindsAKernelInAHeaderAndBuildsItForTheOlderToolkitIfBlazeIsMissing) {
  const std::string folder = "ops/group/probe/op_kernel/";
  std::filesystem::rename(workspace_ / (folder + "probe.cpp"), workspace_ / (folder + "whole.h"));
  workspace_.write(folder + "probe.cpp", R"(#if ASC_DEVKIT_MINOR > 0
    #include "blaze/gemm.h"
    #endif
    #include "whole.h")");
  const Outcome older = probe();
  EXPECT_THAT(older.output, HasSubstr("[123, ")) << older;
  EXPECT_THAT(older.errors, HasSubstr("has blaze/gemm.h, so this is built as for toolkit 9.0"));
  workspace_.write("ops-tensor/include/blaze/gemm.h", "#error Blaze is used");
  EXPECT_THAT(probe().errors, HasSubstr("Blaze is used"));
}

TEST_F(RepositoryBuild, HostCodeMayGetAHalfOfItsOwnFromAnyHeader) {
  workspace_.write("ops/common/include/own.h", "namespace Own { struct half { short bits; }; } using namespace Own;");
  workspace_.write("ops/group/probe/op_host/more_tiling.cpp", R"(#include "own.h"
    #include "tiling/tiling_api.h"
    static_assert(sizeof(half) == 2);)");
  const Outcome outcome = probe({"--describe"});
  EXPECT_EQ(outcome.status, 0) << outcome;
}

TEST_F(RepositoryBuild, SaysWhenOpbaseIsMissingAndTakesItFromOneSetting) {
  std::filesystem::rename(workspace_ / "opbase", workspace_ / "elsewhere");
  const Outcome missing = probe({"--describe"}, {"ASCEMU_OPBASE="});
  EXPECT_EQ(missing.status, 2);
  EXPECT_THAT(missing.errors, HasSubstr("that header is part of opbase"));
  EXPECT_THAT(probe({"--describe"}, {"ASCEMU_OPBASE=ops"}).errors, HasSubstr("ops, which is not a copy of opbase"));
  EXPECT_EQ(probe({"--describe"}, {"ASCEMU_OPBASE=elsewhere"}).status, 0);
}

TEST_F(RepositoryBuild, AnEditOfSharedCodeOrAFlagThatItReadsIsSeen) {
  EXPECT_THAT(probe().output, HasSubstr("[123, "));
  workspace_.write("ops/common/src/tens.cpp", R"(#include "tens.h"
    #ifndef TEN
    #define TEN 20
    #endif
    int Tens::of(int count) const { return TEN * count; })");
  EXPECT_THAT(probe().output, HasSubstr("[143, "));
  EXPECT_THAT(probe({"-DTEN=30"}).output, HasSubstr("[163, "));
}

TEST_F(RepositoryBuild, AFlagThatHostCodeCannotSeeCompilesNothingAgain) {
  const Words own_cache = {"XDG_CACHE_HOME=" + (workspace_ / "cache").string()};
  const auto entries = [&] {
    return std::distance(std::filesystem::directory_iterator(workspace_ / "cache/ascemu"), {});
  };
  ASSERT_EQ(probe({"--describe"}, own_cache).status, 0);
  const auto before = entries();
  ASSERT_EQ(probe({"--describe", "-DQZQ=1", "-I", "ops/scripts"}, own_cache).status, 0);
  // The one more is the library.
  EXPECT_EQ(entries(), before + 1);
}

TEST_F(RepositoryBuild, ACubeTilingGetsThePlatformTheToolkitsSearchAndUndeclaredAttributes) {
  const Outcome outcome = workspace_.ascemu(
      {"op", "ops/group/cube", "--input", "x=1:int32:1", "--output", "y=:1", "--attr", "m=3", "--attr", "scale=0.5"});
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.output,
              HasSubstr("  cores = 8\n  base_m = 64\n  has_fixpipe = 1\n  scale = 0.5\ny: int32[1] = [8]"));
}

// A header that cannot be precompiled would otherwise only cost time.
TEST_F(RepositoryBuild, HeadersArePrecompiledForHostCodeAndForEachPassOfTheKernel) {
  ASSERT_EQ(probe({}, {"XDG_CACHE_HOME=" + (workspace_ / "cache").string()}).status, 0);
  int precompiled = 0;
  for (const std::filesystem::path& entry : std::filesystem::directory_iterator(workspace_ / "cache/ascemu")) {
    if (is_regular_file(entry) && read_file(entry).starts_with("CPCH")) ++precompiled;
  }
  EXPECT_GE(precompiled, 3);
}

// With the header read first, the program would compile and print 8.
TEST(PrecompiledHeader, IsNotUsedIfTheSourceSetsAMacroThatItTests) {
  const Workspace workspace;
  workspace.write("own.asc", R"(#ifndef K_MAX_SHAPE_DIM
    #define K_MAX_SHAPE_DIM 0
    #endif
    #include <cstdio>
    #include "kernel_operator.h"
    int main() { std::printf("%d", K_MAX_SHAPE_DIM); })");
  EXPECT_EQ(workspace.ascemu({"run", "own.asc"}).output, "0");
}

}  // namespace
}  // namespace ascemu::test
