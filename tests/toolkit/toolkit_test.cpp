#include <gmock/gmock.h>

#include "tests/support/workspace.h"

// Projects that were written for the vendor's toolkit, built with their own commands.

namespace ascemu::test {
namespace {

using testing::HasSubstr;

class Toolkit : public testing::Test {
 protected:
  Toolkit() { workspace_.copy("tests/toolkit/project"); }

  Outcome shell(const std::string& commands) const {
    return workspace_.run({"bash", "-ec", "source \"$TOOLKIT/set_env.sh\"\n" + commands},
                          {"TOOLKIT=" + (build_folder() / "lib/ascemu/toolkit").string()});
  }

  // What commands print that must succeed.
  std::string output_of(const std::string& commands) const {
    const Outcome outcome = shell(commands);
    EXPECT_EQ(outcome.status, 0) << outcome;
    return outcome.output;
  }

  Workspace workspace_;
};

TEST_F(Toolkit, TheLanguageNeedsNoHeaderAndArraysHaveBounds) {
  EXPECT_EQ(output_of("bisheng language.asc -Xhost-start -DON_HOST -Xhost-end -o language; ./language"),
            "host: 1\nscalars: 2 2 17\narrays: 64 190 -1\nfixpipe: 96 96 -1 96 -1 96\n");

  const Outcome overrun = workspace_.ascemu({"run", "language", "--report", "report.json", "--", "overrun"});
  ASSERT_EQ(overrun.status, 3) << overrun;
  const Report::Finding finding = workspace_.report("report.json").findings.at(0);
  EXPECT_EQ(finding.kind, "out-of-bounds");
  EXPECT_EQ(finding.sites.at(0).line, workspace_.line_of("language.asc", "copy_gm_to_ubuf(left"));
}

TEST_F(Toolkit, TheCApiComputesInUbAndInRegisters) {
  EXPECT_EQ(output_of("ccec c_api.asc --npu-arch=dav-2201 -o older; ./older"), "squares: 9.5 9801.5 -1 -1\n");
  EXPECT_EQ(output_of("ccec c_api.asc --npu-arch=dav-3510 -o newer; ./newer"), "squares: 9.5 9801.5 -1 99\n");
}

TEST_F(Toolkit, HeadersHaveTheNamesThatLibrariesExpect) {
  const Outcome outcome = shell("bisheng names.asc --npu-arch=dav-3510 -o names; ./names");
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_EQ(outcome.output, "small floats: 1.5 -2 3 0.25\n");
  EXPECT_EQ(outcome.errors, "");
}

// Clang lists the headers that it opens, which those that are precompiled are not.
TEST_F(Toolkit, AProgramThatSetsTheRankOfShapesStillHasItsHeadersPrecompiled) {
  workspace_.write("rank.asc", R"(#define K_MAX_SHAPE_DIM 0
      #include <iostream>
      #include "kernel_operator.h"
      static_assert(K_MAX_SHAPE_DIM == 0 && likely(true));)");
  const Outcome outcome = shell("bisheng -c rank.asc -H");
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.errors, HasSubstr("/kernel_operator.h"));
  EXPECT_THAT(outcome.errors, testing::Not(testing::AnyOf(HasSubstr("/tpipe.h"), HasSubstr("/ostream"))));
}

TEST_F(Toolkit, ACopyOfTheTensorApiIsFoundAndTheHeadersBesideItAreNot) {
  EXPECT_EQ(shell(R"(
      mkdir -p copy/tensor_api
      echo '#error the card has this one' >copy/kernel_operator.h
      echo '#include "kernel_operator.h"
            constexpr int kFromTheCopy = AscendC::ONE_BLK_SIZE;' >copy/tensor_api/tensor.h
      echo '#include "tensor_api/tensor.h"
            static_assert(kFromTheCopy == 32);' >user.asc
      CPLUS_INCLUDE_PATH=$PWD/copy bisheng -fsyntax-only user.asc)")
                .status,
            0);
}

TEST_F(Toolkit, WhatIsNotModelledIsRefusedByName) {
  workspace_.write("reached.asc", "__global__ __vector__ void kernel() { set_intra_block(PIPE_V, 0); }");
  workspace_.write("traits.asc", R"(template <class T> struct InGm { static constexpr bool value = false; };
      template <class T> struct InGm<__gm__ T> { static constexpr bool value = true; };)");
  for (const auto& [arguments, message] : std::initializer_list<std::pair<std::string, const char*>>{
           {"mixed.cce --cce-new-rounding", "does not model --cce-new-rounding"},
           {"mixed.cce -mllvm -cce-aicore-dcci-insert-for-scalar=true", "does not model -cce-aicore-dcci-insert"},
           {"reached.asc", "only on dav-3510"},
           {"traits.asc", "does not model a specialisation on an address space"}}) {
    const Outcome outcome = shell("bisheng -c " + arguments);
    EXPECT_EQ(outcome.status, 2) << outcome;
    EXPECT_THAT(outcome.errors, HasSubstr(message));
  }
}

TEST_F(Toolkit, AnOlderProjectBuildsALibraryAndABinary) {
  EXPECT_EQ(output_of("{ cmake -B build -G Ninja -DSOC_VERSION=Ascend910B2; cmake --build build; } >&2; build/older"),
            "void pointer: 1\nguarded: 2\nbinary: 35 42 49\n");
}

TEST_F(Toolkit, ABinaryIsLinkedFromTwoHalvesAndRegisteredAsPyascDoes) {
  EXPECT_EQ(output_of(R"(
      for core in cube vec; do
        bisheng -c -x cce -O3 mixed.cce --cce-aicore-arch=dav-c220-$core --cce-aicore-only -o $core.o -std=c++17 \
          -I "$ASCEND_HOME_PATH/compiler/tikcpp/tikcfw" --cce-disable-kernel-global-attr-check \
          -mllvm -cce-aicore-stack-size=0x8000 --cce-auto-sync -mllvm -api-deps-filter -cce-enable-mix
      done
      "$PYASC_LINKER" -m aicorelinux -Ttext=0 cube.o vec.o -static -o vec.o
      c++ register.cpp -I"$ASCEND_HOME_PATH/include" -L"$ASCEND_HOME_PATH/lib64" -lruntime_camodel -o register
      ./register vec.o 32)"),
            "Ascend910B2 has 48 vector cores\nabsent: 507027\nmixed: 20 30 40\nunloaded: 107017\n");

  const Outcome too_few = shell("./register vec.o 24");
  EXPECT_EQ(too_few.status, 3) << too_few;
  EXPECT_THAT(too_few.errors, HasSubstr("end before its parameter factor"));
  const Outcome not_linked = shell("./register cube.o 32");
  EXPECT_EQ(not_linked.status, 3) << not_linked;
  EXPECT_THAT(not_linked.errors, HasSubstr("the kernel binary cannot be loaded"));
}

}  // namespace
}  // namespace ascemu::test
