#include <gmock/gmock.h>

#include <map>

#include "tests/support/workspace.h"

// What Ascend C adds to C++. The program in tests/compile/language prints one line for each claim.

namespace ascemu::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

struct LanguageProgram {
  explicit LanguageProgram(const std::string& level) {
    workspace.copy("tests/compile/language");
    built = workspace.ascemu({"cc", "launches.asc", "accesses.asc", level, "-o", "program"});
    ran = workspace.ascemu({"run", "program", "--no-check", "--report", "report.json"});
  }

  Workspace workspace;
  Outcome built;
  Outcome ran;
};

class Language : public testing::TestWithParam<const char*> {
 protected:
  static const LanguageProgram& program() {
    static std::map<std::string, LanguageProgram> programs;
    return programs.try_emplace(GetParam(), GetParam()).first->second;
  }

  void SetUp() override {
    ASSERT_EQ(program().built.status, 0) << program().built;
    ASSERT_EQ(program().ran.status, 0) << program().ran;
  }

  static std::string results(const std::string& claim) {
    const std::string& output = program().ran.output;
    const size_t line = output.find("\n" + claim + ": ");
    if (line == std::string::npos) return "missing";
    const size_t begin = line + claim.size() + 3;
    return output.substr(begin, output.find('\n', begin) - begin);
  }

  static Report::Finding finding_of_fault(const char* which) {
    const Outcome outcome = program().workspace.ascemu({"run", "program", "--report", "fault.json", "--", which});
    EXPECT_EQ(outcome.status, 3) << outcome;
    return program().workspace.report("fault.json").findings.at(0);
  }

  static int line_of(const char* text) { return program().workspace.line_of("accesses.asc", text); }
};

INSTANTIATE_TEST_SUITE_P(Optimisation, Language, testing::Values("-O0", "-O2"));

TEST_P(Language, KernelsLaunchFromHeadersMacrosAndPointers) {
  EXPECT_EQ(results("header"), "7");
  EXPECT_EQ(results("macro"), "8");
  EXPECT_EQ(results("pointer"), "9");
}

TEST_P(Language, StaticKernelsOfOneNameStayApart) {
  EXPECT_EQ(results("own twin"), "1");
  EXPECT_EQ(results("other twin"), "2");
}

TEST_P(Language, EachCoreGetsItsOwnCopyOfAStruct) {
  EXPECT_EQ(results("large struct"), "101 102 103");
  EXPECT_EQ(results("struct by pointer"), "201 202 203");
}

TEST_P(Language, ScalarsAndSmallStructsArriveIntact) {
  EXPECT_EQ(results("half scalars"), "-3 1 3 -4 5 6");
  EXPECT_EQ(results("bfloat16"), "0 0 9");
}

TEST_P(Language, EachKindOfCoreHasItsOwnMacrosAndItsOwnCopyOfAFunctionInAnotherFile) {
  EXPECT_EQ(results("both kinds"), "221 1 2201 2");
}

TEST_P(Language, BlockLocalsStartAfreshAndOtherGlobalsAreInitialised) {
  EXPECT_EQ(results("globals"), "12 12 12 41 5");
}

TEST_P(Language, HostConstructorsRunOnce) {
  EXPECT_THAT(program().ran.output, testing::StartsWith("constructed\nheader"));
}

TEST_P(Language, TheCoresComeFromTheQualifierOrAStatementOrAreVectorCores) {
  EXPECT_EQ(results("qualifier"), "1 0 0");
  EXPECT_EQ(results("statement"), "1 1 1");
  EXPECT_EQ(results("keyed statement"), "1 1 0");
  EXPECT_EQ(results("scalar only"), "0 1 0");
}

TEST_P(Language, EachScalarOperationRoundsToItsOwnType) { EXPECT_EQ(results("arithmetic"), "0 0 260"); }

TEST_P(Language, EveryKindOfAccessReachesUbThroughABareOffset) {
  EXPECT_EQ(results("local memory"), "11 11 16843009 8 11 1 20");
}

TEST_P(Language, APollingLoopSurvivesOptimisation) { EXPECT_EQ(results("poll"), "33 33"); }

TEST_P(Language, KernelsAreReportedUnderTheirSourceNames) {
  EXPECT_THAT(program().workspace.report("report.json").kernels,
              testing::IsSupersetOf({"constant<7>", "twin", "both_kinds", "scalars<half>", "scalars<bfloat16_t>"}));
}

TEST_P(Language, EqualAccessesInTailPositionKeepTheirOwnLinesAndNameTheirArgument) {
  const Report::Finding first = finding_of_fault("1"), second = finding_of_fault("2");
  EXPECT_THAT(first.sites.at(0).file, EndsWith("accesses.asc"));
  EXPECT_EQ(first.sites.at(0).line, line_of("the first branch"));
  EXPECT_THAT(first.message, HasSubstr("'result'"));
  EXPECT_EQ(second.sites.at(0).line, line_of("the second branch"));
  EXPECT_THAT(second.message, HasSubstr("'pointers+24'"));
}

TEST_P(Language, ALaunchOfNoBlocksIsAFindingWithinItsStatement) {
  const Report::Finding finding = finding_of_fault("3");
  EXPECT_EQ(finding.kind, "bad-operand");
  EXPECT_THAT(finding.message, HasSubstr("faulty<half, 4>"));
  EXPECT_EQ(finding.sites.at(0).line, line_of("// no blocks"));
}

TEST(KernelType, IsDeducedFromTheArithmeticThatAKernelCanReach) {
  const Workspace workspace;
  workspace.copy("tests/compile/language");
  const Outcome outcome = workspace.ascemu({"run", "deduction.asc", "-O0", "--no-check"});
  EXPECT_EQ(outcome.output, "vector: 0 1 0\ncube: 1 0 0\nboth: 1 1 1\n") << outcome;
}

}  // namespace
}  // namespace ascemu::test
