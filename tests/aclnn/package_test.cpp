#include <gmock/gmock.h>

#include "tests/support/workspace.h"

namespace ascemu::test {
namespace {

using testing::HasSubstr;

// Holds a package of two operators, and a caller that a plain compiler has built against the toolkit.
const Workspace& packaged() {
  static const Workspace workspace;
  if (std::filesystem::exists(workspace / "blend")) return workspace;
  workspace.copy("tests/aclnn");
  const Outcome made = workspace.ascemu({"package", "blend", source_folder() / "kernels/sub", "-o", "custom"});
  EXPECT_EQ(made.output, "aclnnBlend\nwith aclnn_plain_blend.cpp\naclnnSub\n") << made;
  const std::string toolkit = build_folder() / "lib/ascemu/toolkit";
  const Outcome built =
      workspace.run({"clang++-19", "programs/caller.cpp", "-g", "-o", "caller", "-I", toolkit + "/include",
                     "-Icustom/op_api/include", "-L", toolkit + "/lib64", "-Lcustom/op_api/lib", "-lcust_opapi",
                     "-lnnopbase", "-lascendcl", "-Wl,-rpath," + toolkit + "/lib64"
#ifdef ASCEMU_SANITIZE
                     ,
                     "-fsanitize=" ASCEMU_SANITIZE
#endif
      });
  EXPECT_EQ(built.status, 0) << built;
  return workspace;
}

Outcome call(const std::string& arguments = "") {
  return packaged().run({"bash", "-c", "source custom/bin/set_env.bash && ./caller " + arguments});
}

const std::string& printed() {
  static const Outcome outcome = call();
  EXPECT_EQ(outcome.status, 0) << outcome;
  return outcome.output;
}

TEST(Package, TheHeaderFollowsTheDefinition) {
  EXPECT_THAT(
      packaged().read("custom/op_api/include/aclnn_blend.h"),
      HasSubstr(
          "aclnnBlendV1GetWorkspaceSize(aclTensor* totalRef, const aclTensorList* terms, const aclScalar* scale, "
          "const aclIntArray* steps, const aclTensor* biasOptional, double shift, const aclIntArray* extrasOptional, "
          "char* wordOptional, const aclTensor* termCountOut, uint64_t* workspaceSize, aclOpExecutor** executor);"));
}

TEST(Package, AnExecutorRepeatsAndEachTypeGetsItsKernel) {
  EXPECT_THAT(printed(), HasSubstr("sub: 9 9 11 11\nagain: 5 5 7 7\nintegers: 6 8\n"));
}

TEST(Package, EveryFormOfArgumentReachesTheKernel) {
  // The terms are 1 2 3 4 and 10 12 11 13. Of the total, the middle column is no part of the tensor.
  EXPECT_THAT(printed(), HasSubstr("blend: 1326.5 1 1334.5 1335.5 4 1343.5\ncount: 102\n"));
  EXPECT_THAT(printed(), HasSubstr("biased: 422 426 430 434\nwrapped: 11 15 16 20\n"));
}

TEST(Package, AWrongCallGetsACodeAndNamesItsArgument) {
  for (const char* line :
       {"null: 161001 x2 is null", "type: 161002 x2 is int32, and Sub takes float32 there, given x1 as float32\n",
        "host: 161002 x2 is not in device memory", "strided: 161002 x2 is not contiguous",
        "destroyed: 161002 x2 has been destroyed", "used: 161001 the executor", "wrapper: 161002",
        "workspace: 161002 the workspace must be 33554432 bytes",
        "tiling: 561002 the tiling function of Blend(total float32[65]"}) {
    EXPECT_THAT(printed(), HasSubstr(line));
  }
}

TEST(Package, ACallerThatDoesNotWaitRaces) {
  const Outcome outcome = call("hurry");
  EXPECT_EQ(outcome.status, 3) << outcome;
  EXPECT_THAT(outcome.errors, HasSubstr("nothing has waited for that [race]"));
}

TEST(Package, AnInterfaceThatComposesOperatorsIsRefusedByName) {
  const Workspace& workspace = packaged();
  std::filesystem::copy(workspace / "blend", workspace / "composed", std::filesystem::copy_options::recursive);
  workspace.write("composed/op_api/aclnn_blend.cpp", "auto* packed = l0op::Contiguous(x, executor);");
  const Outcome outcome = workspace.ascemu({"package", "composed", "-o", "other"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.errors,
              HasSubstr("aclnn_blend.cpp composes operators through the vendor's library (l0op::Contiguous)"));
  EXPECT_FALSE(std::filesystem::exists(workspace / "other"));
  EXPECT_EQ(workspace.ascemu({"package", "composed", "--generated-only", "-o", "other"}).output, "aclnnBlend\n");
}

}  // namespace
}  // namespace ascemu::test
