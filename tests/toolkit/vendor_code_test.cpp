#include <gmock/gmock.h>

#include "tests/support/workspace.h"

// Code in the shapes that pto-isa and pyasc give it.

namespace ascemu::test {
namespace {

using testing::HasSubstr;

class VendorCode : public testing::Test {
 protected:
  VendorCode() { workspace_.copy("tests/toolkit/project"); }

  void build(std::vector<std::string> words) const {
    words.insert(words.begin(), "cc");
    const Outcome outcome = workspace_.ascemu(words);
    EXPECT_EQ(outcome.status, 0) << outcome;
  }

  Workspace workspace_;
};

TEST_F(VendorCode, AssemblyMovesSpecialRegistersAndKeepsItsLines) {
  build({"assembly.asc", "-o", "assembly"});
  const Outcome outcome = workspace_.ascemu({"run", "assembly"});
  EXPECT_EQ(outcome.status, 0) << outcome;
  // Only lanes 1 and 66 are set, and the counter has moved.
  EXPECT_EQ(outcome.output,
            "masked: 0 1 0 0 1 1 " + std::to_string(workspace_.line_of("assembly.asc", "__LINE__")) + "\n");
}

TEST_F(VendorCode, AMatmulInABareHalfTakesTheFlagThatTheKernelRaisesForIt) {
  build(
      {"-c", "generated.cce", "--cce-aicore-arch=dav-c220-cube", "--cce-aicore-only", "-cce-enable-mix", "-o", "c.o"});
  build({"-c", "generated.cce", "--cce-aicore-arch=dav-c220-vec", "--cce-aicore-only", "-cce-enable-mix", "-o", "v.o"});
  build({"--cce-aicore-only", "c.o", "v.o", "-o", "binary"});
  build({"register.cpp", "-o", "register"});
  const Outcome outcome = workspace_.ascemu({"run", "register", "--", "binary", "32"});
  EXPECT_THAT(outcome.output, HasSubstr("mixed: -1 20 20\n")) << outcome;
  EXPECT_THAT(outcome.errors, testing::Not(HasSubstr("flag"))) << outcome;
}

TEST_F(VendorCode, TheHostPassIsSilentOnlyInsideADeviceTemplateThatDeducesItsType) {
  const std::string kernel = R"(
      #ifdef __CCE_AICORE__
      template <int kSize> struct OnDevice { int size = kSize; };
      #endif
      using fp8_e8m0_t = uint8_t;
      template <class T> __aicore__ inline auto make(T) { return OnDevice<sizeof(T)>(); }
      __global__ __vector__ void kernel(__gm__ fp8_e8m0_t* out) { *out = make(__fp16(1)).size; }
  )";
  workspace_.write("deduced.asc", kernel);
  build({"-c", "deduced.asc"});
  workspace_.write("deduced.asc", kernel + "OnDevice<1> on_host;");
  EXPECT_THAT(workspace_.ascemu({"cc", "-c", "deduced.asc"}).errors, HasSubstr("no template named 'OnDevice'"));
}

}  // namespace
}  // namespace ascemu::test
