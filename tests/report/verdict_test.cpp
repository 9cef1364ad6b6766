#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/workspace.h"

namespace ascemu::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using Words = std::vector<std::string>;

// Holds the compiled program, and the report of its race as `known.json`.
const Workspace& desk() {
  static const Workspace workspace;
  [[maybe_unused]] static const bool ready = [] {
    workspace.copy("tests/report/programs");
    workspace.copy("kernels/host.h");
    const Outcome built = workspace.ascemu({"cc", "slips.asc", "--cce-auto-sync=off", "-o", "slips"});
    EXPECT_EQ(built.status, 0) << built;
    return workspace.ascemu({"run", "slips", "--report", "known.json", "--record", "known.atrace", "--", "race"})
               .status == 3;
  }();
  return workspace;
}

int status_of(const Words& arguments) { return desk().ascemu(arguments).status; }

TEST(Strict, MakesAWarningFailTheRun) {
  EXPECT_EQ(status_of({"run", "slips", "--", "warning"}), 0);
  EXPECT_EQ(status_of({"run", "slips", "--strict", "--", "warning"}), 3);
  EXPECT_EQ(desk().run({"./slips", "warning"}, {"ASCEMU_OPTIONS=--strict"}).status, 3);
  EXPECT_EQ(status_of({"run", "slips", "--strict"}), 0);
}

TEST(Baseline, PassesWhatItHoldsAndFailsOnACopyOfIt) {
  const Outcome same =
      desk().ascemu({"run", "slips", "--baseline", "known.json", "--report", "next.json", "--", "race"});
  EXPECT_EQ(same.status, 0) << same;
  EXPECT_EQ(same.errors, "ascemu: 1 in the baseline\n");
  // The new report serves as a baseline in its turn.
  EXPECT_EQ(status_of({"run", "slips", "--baseline", "next.json", "--", "race"}), 0);
  EXPECT_EQ(status_of({"run", "slips", "--baseline", "known.json", "--", "race", "copied"}), 3);
  EXPECT_EQ(status_of({"run", "slips", "--baseline", "known.json", "--strict", "--", "race", "warning"}), 3);
}

TEST(Baseline, KnowsAFindingWhoseLinesAndFolderHaveMoved) {
  desk().write("moved/slips.asc", "\n\n\n" + desk().read("slips.asc"));
  const Outcome moved =
      desk().ascemu({"run", "moved/slips.asc", "-I.", "--cce-auto-sync=off", "--baseline", "known.json", "--", "race"});
  EXPECT_EQ(moved.status, 0) << moved;
}

TEST(Baseline, DoesNotPassAnotherLineOrAFindingThatHasBecomeWorse) {
  nlohmann::json other_line = desk().json("known.json"), milder = other_line;
  other_line["findings"][0]["sites"][0]["code"] = "Duplicate(b, 3.0F, 64);";
  milder["findings"][0]["severity"] = "warning";
  for (const nlohmann::json& report : {other_line, milder}) {
    desk().write("edited.json", report.dump());
    EXPECT_EQ(status_of({"run", "slips", "--baseline", "edited.json", "--", "race"}), 3);
  }
}

TEST(Baseline, MustBeAReportAndIsNeverReplacedByItsOwnRun) {
  const std::string before = desk().read("known.json");
  EXPECT_EQ(status_of({"run", "slips", "--baseline", "slips.asc"}), 2);
  EXPECT_EQ(status_of({"run", "slips", "--baseline", "absent.json"}), 2);
  EXPECT_EQ(status_of({"run", "slips", "--baseline", "known.json", "--report", "./known.json"}), 2);
  EXPECT_EQ(desk().read("known.json"), before);
}

TEST(PrintedFindings, AreCappedForEachSeverityAndAllReported) {
  const Outcome capped =
      desk().ascemu({"run", "slips", "--max-findings", "1", "--report", "all.json", "--", "race", "copied", "warning"});
  EXPECT_THAT(capped.errors, HasSubstr("ascemu: 2 errors, 1 warning, 1 not shown"));
  EXPECT_THAT(capped.errors, HasSubstr(": warning: "));
  EXPECT_THAT(capped.errors.substr(capped.errors.find("[race]") + 1), Not(HasSubstr("[race]")));
  EXPECT_EQ(desk().report("all.json").findings.size(), 3);
}

TEST(OutputOptions, NeverReplaceAFileOfAnotherKind) {
  desk().write("notes.txt", "what I found\n");
  desk().write("tiling.json", "{\"version\": 1, \"tile\": 64}");
  const Words calls[] = {
      {"run", "slips", "--report"},         {"run", "slips", "--record"},
      {"launch", "slips.asc", "--report"},  {"replay", "known.atrace", "--junit"},
      {"export", "known.atrace", "-o"},     {"inspect", "known.atrace", "dump", "UB", "--save"},
      {"cc", "-c", "host.h", "-o"},         {"cc", "-E", "host.h", "-o"},
      {"cc", "-c", "host.h", "-MD", "-MF"},
  };
  for (const char* file : {"slips.asc", "notes.txt", "tiling.json"}) {
    const std::string before = desk().read(file);
    for (Words call : calls) {
      call.emplace_back(file);
      const Outcome refused = desk().ascemu(call);
      EXPECT_EQ(refused.status, 2) << testing::PrintToString(call);
      EXPECT_THAT(refused.errors, HasSubstr("would overwrite")) << testing::PrintToString(call);
      ASSERT_EQ(desk().read(file), before) << testing::PrintToString(call);
    }
  }
}

TEST(OutputOptions, ReplaceWhatTheyWroteBefore) {
  const Words calls[] = {{"run", "slips", "--report", "again.1"},
                         {"run", "slips", "--record", "again.2"},
                         {"replay", "known.atrace", "--junit", "again.3"},
                         {"export", "known.atrace", "-o", "again.4"},
                         {"export", "known.atrace", "--format", "csv", "-o", "again.4"},
                         {"export", "known.atrace", "--format", "profile", "-o", "again.4"}};
  for (const Words& call : calls) {
    for (int time = 0; time < 2; ++time) EXPECT_EQ(status_of(call), 0) << testing::PrintToString(call);
  }
}

}  // namespace
}  // namespace ascemu::test
