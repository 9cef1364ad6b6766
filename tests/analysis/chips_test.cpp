#include <gmock/gmock.h>

#include "tests/analysis/cases.h"

namespace ascemu::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

TEST(Chips, AValueIsFollowedIntoAnotherCoresUb) {
  const Outcome who = cases().ascemu({"inspect", kernel_trace("dav-3510/matmul_to_ub", "950PR"), "who", "y[0]"});
  EXPECT_THAT(who.output.substr(0, who.output.find("Writes to it")),
              AllOf(ContainsRegex("aiv0.*Fixpipe[^\n]*aic0.*Mmad.*a\\[0, 0\\]"), Not(HasSubstr("uninitialised"))))
      << who;
}

TEST(Chips, RawIntrinsicsHaveNamesAndTheirCopiesKeepTypes) {
  const Outcome who = cases().ascemu({"inspect", kernel_trace("dav-2002/raw_conv2d", "310P3"), "who", "result[0]"});
  EXPECT_THAT(who.output, ContainsRegex("staged.*copy_matrix_cc_to_ubuf.*sums\\[0, 0\\] = [-0-9]+, written by mad "))
      << who;
  EXPECT_THAT(cases().ascemu({"inspect", kernel_trace("dav-2002/raw_conv2d", "310P3"), "buffers"}).output,
              HasSubstr("11520 float"));
}

}  // namespace
}  // namespace ascemu::test
