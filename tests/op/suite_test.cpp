#include <nlohmann/json.hpp>
#include <set>

#include "tests/op/arrays.h"

namespace ascemu::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::Pair;
using testing::UnorderedElementsAre;

// `ascemu test`, on a repository of one operator that goes wrong when a case asks it to.
class Suite : public testing::Test {
 protected:
  static constexpr const char* kExtraTable = "math/scale/tests/ttk_kernel_more.csv";

  static const Workspace& repository() {
    static const Workspace workspace;
    return workspace;
  }
  static void SetUpTestSuite() { repository().copy("tests/op/suite"); }
  void TearDown() override { std::filesystem::remove(repository() / kExtraTable); }

  // Debian's Python has NumPy, whichever comes first on the path.
  Outcome test(const Words& more) {
    Outcome outcome = repository().ascemu(
        Words{"test", "math", "--soc", "910B", "--python", "/usr/bin/python3", "--report", "report.json"} + more);
    outcomes_.clear();
    const nlohmann::json report = repository().json("report.json");
    for (const nlohmann::json& each : report.value("cases", nlohmann::json::array())) {
      outcomes_[each["case"]] = each["outcome"];
      causes_[each["case"]] = each["cause"];
    }
    return outcome;
  }

  // Their names start with "more".
  static void add_rows(const std::vector<std::pair<std::string, std::string>>& attributes_by_name) {
    std::string text = "testcase_name,input_shapes,attributes\n";
    for (const auto& [name, attributes] : attributes_by_name) {
      text.append("more_").append(name).append(",\"((8,),)\",\"").append(attributes).append("\"\n");
    }
    repository().write(kExtraTable, text);
  }

  std::map<std::string, std::string> outcomes_;
  std::map<std::string, std::string> causes_;
};

TEST_F(Suite, RunsRowsAndTilingTestsAndCountsOnlyWhatItComparedAsAMatch) {
  const Outcome outcome = test({"--junit", "junit.xml"});
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(
      outcomes_,
      UnorderedElementsAre(Pair("plain", "matched"), Pair("given_values", "matched"), Pair("one_outlier", "matched"),
                           Pair("no_module", "not-compared"), Pair("disabled", "skipped"), Pair("too_large", "skipped"),
                           Pair("tested", "matched"), Pair("tested_with_a_wrong_output", "matched"),
                           Pair("tested_on_a_larger_chip", "skipped"), Pair("tested_without_indices", "inconclusive"),
                           Pair("tested_by_size.0", "matched"), Pair("tested_by_size.1", "matched")));
  EXPECT_EQ(causes_["no_module"], "Python lacks a_module_that_nobody_has");
  EXPECT_THAT(causes_["tested_without_indices"], HasSubstr("ascemu made up the values of rows"));
  EXPECT_THAT(outcome.output, HasSubstr("\nmatched             7          1  "));
  EXPECT_THAT(repository().read("junit.xml"), HasSubstr(R"(tests="12" failures="0" errors="0" skipped="5")"));
}

TEST_F(Suite, WithoutPythonNothingMatches) {
  const Outcome outcome = test({"--filter", "scale/plain", "--python", "no-such-python"});
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcomes_, ElementsAre(Pair("plain", "not-compared")));
  EXPECT_THAT(causes_["plain"], HasSubstr("cannot run no-such-python"));
}

TEST_F(Suite, EachFailureIsKeptApartAndGroupedByCauseWithACommandThatRepeatsIt) {
  add_rows({{"wrong", "{'slip': 1}"},
            {"overrun", "{'slip': 2}"},
            {"overrun's twin", "{'slip': 2}"},
            {"crash", "{'slip': 4}"},
            {"fine", "{}"}});
  const Outcome outcome = test({"--filter", "*/more_*"});
  EXPECT_EQ(outcome.status, 3) << outcome;
  EXPECT_THAT(outcomes_, UnorderedElementsAre(Pair("more_wrong", "differs"), Pair("more_overrun", "fault"),
                                              Pair("more_overrun's twin", "fault"), Pair("more_crash", "refused"),
                                              Pair("more_fine", "matched")));
  const int line = repository().line_of("math/scale/op_kernel/scale.cpp", "DataCopy(to");
  EXPECT_THAT(outcome.output, HasSubstr("fault:\n  out-of-bounds at math/scale/op_kernel/scale.cpp:" +
                                        std::to_string(line) + "\n    2 cases of scale\n    ascemu test math/scale "));

  const nlohmann::json report = repository().json("report.json");
  const auto is_overrun = [](const nlohmann::json& finding) { return finding["kind"] == "out-of-bounds"; };
  EXPECT_EQ(std::count_if(report["findings"].begin(), report["findings"].end(), is_overrun), 1);
  for (const nlohmann::json& each : report["cases"]) {
    if (each["case"] != "more_wrong" && each["case"] != "more_overrun's twin") continue;
    const Outcome again = repository().run({"sh", "-c", each["command"]},
                                           {"PATH=" + (build_folder() / "bin").string() + ":" + std::getenv("PATH")});
    EXPECT_EQ(again.status, each["case"] == "more_wrong" ? 1 : 3) << again;
    EXPECT_THAT(again.output, HasSubstr(each["case"] == "more_wrong" ? "y[3] = 99" : "[out-of-bounds]"));
  }
}

TEST_F(Suite, ABaselineExcusesOnlyTheFailuresThatItHolds) {
  add_rows({{"wrong", "{'slip': 1}"}, {"overrun", "{'slip': 2}"}});
  EXPECT_EQ(test({"--filter", "*/more_*"}).status, 3);
  repository().write("baseline.json", repository().read("report.json"));
  const Words with_baseline = {"--filter", "*/more_*", "--baseline", "baseline.json"};
  const Outcome excused = test(with_baseline);
  EXPECT_EQ(excused.status, 0) << excused;
  add_rows({{"wrong", "{'slip': 1}"}, {"newly_wrong", "{'slip': 1}"}});
  EXPECT_EQ(test(with_baseline).status, 1);
}

TEST_F(Suite, AnInconclusiveCaseFailsAStrictRunAndExcusesNothing) {
  const Outcome outcome = test({"--filter", "*/tested_without_indices", "--strict"});
  EXPECT_EQ(outcome.status, 1) << outcome;
  EXPECT_THAT(repository().json("report.json")["findings"], testing::IsEmpty());
}

TEST_F(Suite, AMalformedRowIsNamedAndTheRestRun) {
  repository().write(kExtraTable,
                     "testcase_name,input_shapes,soc_series\nmore_shifted,((8,16),),\nmore_open,\"((8,),)\n"
                     "more_good,\"((8,),)\"\n");
  EXPECT_EQ(test({"--filter", "*/more_*"}).status, 2);
  EXPECT_THAT(outcomes_, UnorderedElementsAre(Pair("more_shifted", "bad-row"), Pair("more_open", "bad-row"),
                                              Pair("more_good", "matched")));
}

TEST_F(Suite, StopsACaseThatNeverEnds) {
  add_rows({{"endless", "{'slip': 3}"}});
  EXPECT_EQ(test({"--filter", "scale/more_endless", "--timeout", "1", "--threads", "1"}).status, 1);
  EXPECT_THAT(outcomes_, ElementsAre(Pair("more_endless", "timed-out")));
}

TEST_F(Suite, ReadsATableAsASpreadsheetSavesItAndNamesEachBadRow) {
  repository().write(kExtraTable,
                     "\xEF\xBB\xBFMore cases;;\r\n\r\nAttributes;Input_Shapes;testcase_name\r\n;;\r\n"
                     "\"{'factor':\r\n 4}\";((8,),);more_good\r\n"
                     "__import__('os').mkdir('evaluated');((8,),);more_code\r\n"
                     ";((8, -1),);more_negative\r\n;((8,),(1,),(1,));more_operands\r\n;((8,),);more_last");
  const Outcome outcome = test({"--filter", "*/more_*"});
  EXPECT_EQ(outcome.status, 2) << outcome;
  EXPECT_THAT(outcomes_, UnorderedElementsAre(Pair("more_good", "matched"), Pair("more_code", "bad-row"),
                                              Pair("more_negative", "bad-row"), Pair("more_operands", "bad-row"),
                                              Pair("more_last", "matched")));
  EXPECT_THAT(causes_["more_code"], HasSubstr("ttk_kernel_more.csv:7: attributes: "));
  EXPECT_THAT(causes_["more_negative"], HasSubstr("ttk_kernel_more.csv:8: input_shapes: [8,-1] is not a shape"));
  EXPECT_THAT(causes_["more_operands"], HasSubstr(":9: input_shapes: it has 3 entries, and the definition 2"));
}

TEST_F(Suite, ACapDrawsTheSameCasesForTheSameSeed) {
  test({"--cases", "2", "--seed", "5"});
  const std::map<std::string, std::string> first = outcomes_;
  test({"--cases", "2", "--seed", "5", "--jobs", "1"});
  EXPECT_EQ(outcomes_, first);
  EXPECT_EQ(first.size(), 2);
  EXPECT_THAT(first, Not(testing::Contains(Pair(testing::_, "skipped"))));
}

TEST_F(Suite, MakesUpCasesForAnOperatorThatShipsNone) {
  std::filesystem::rename(repository() / "math/scale/tests", repository() / "aside");
  const Outcome outcome = test({});
  std::filesystem::rename(repository() / "aside", repository() / "math/scale/tests");
  EXPECT_THAT(outcomes_, ElementsAre(Pair("simple_float32_int32", "not-compared")));
  EXPECT_THAT(outcome.output, HasSubstr("Scale on 910B2: x float32[4,8,64] -> y float32[4,8,64]"));
}

TEST_F(Suite, LeavesOutOnlyTheTilingTestsThatDoNotCompileAndLetsTheRestFindTheirFiles) {
  constexpr const char* kFile = "math/scale/tests/ut/op_host/test_more_tiling.cpp";
  repository().write("math/scale/tests/size.txt", "24");
  repository().write(kFile, R"(#include <gtest/gtest.h>
#include <fstream>
#include "a_header_of_the_closed_toolkit.h"
#include "tiling_context_faker.h"
TEST(More, more_broken) {
  UseTheClosedToolkit();
  tile_scale({{8}, {8}}, {{8}, {8}}, 1);
}
TEST(More, more_from_a_file) {
  std::string program(4096, 0);
  readlink("/proc/self/exe", program.data(), program.size());
  int64_t size = 3;
  std::ifstream(program.substr(0, program.rfind('/')) + "/../../../../math/scale/tests/size.txt") >> size;
  tile_scale({{size}, {size}}, {{size}, {size}}, 1);
})");
  const Outcome outcome = test({"--filter", "*/more_*"});
  std::filesystem::remove(repository() / kFile);
  EXPECT_THAT(outcomes_, ElementsAre(Pair("more_from_a_file", "matched"))) << outcome;
  EXPECT_THAT(outcome.output, HasSubstr("x float32[24]"));
}

TEST_F(Suite, ShrinksACaseIfAllAreTooLarge) {
  std::filesystem::rename(repository() / "math/scale/tests", repository() / "aside");
  repository().write(kExtraTable, "testcase_name,input_shapes\nlarge,\"((4096, 8),)\"\n");
  const Outcome outcome = test({"--max-size", "4K", "--cases", "1"});
  std::filesystem::remove_all(repository() / "math/scale/tests");
  std::filesystem::rename(repository() / "aside", repository() / "math/scale/tests");
  EXPECT_THAT(outcomes_, ElementsAre(Pair("large.shrunk", "not-compared")));
  EXPECT_THAT(outcome.output, HasSubstr("x float32[64,8] -> y float32[64,8]"));
}

TEST_F(Suite, CompilesKeysThatNoCaseReaches) {
  EXPECT_EQ(test({"--compile-only"}).status, 2);
  EXPECT_THAT(outcomes_,
              ElementsAre(Pair("float32_int32_key0", "compiled"), Pair("float32_int32_key7", "not-compiled")));
  EXPECT_EQ(causes_["float32_int32_key7"], "kernel: use of undeclared identifier 'no_such_function'");
}

TEST_F(Suite, FindsEachPairOnceAndShardsAndSamplesThem) {
  const auto listed = [](const Words& more) {
    return repository().ascemu(Words{"test", ".", "math", source_folder() / "kernels", "--list"} + more).output;
  };
  const std::string all = listed({});
  EXPECT_THAT(all, testing::StartsWith("math/scale\tScale\t910B2\nmath/scale\tScale\t950PR\n/"));
  const std::string shards = listed({"--shard", "1/2"}) + listed({"--shard", "2/2"});
  EXPECT_TRUE(std::ranges::is_permutation(shards, all)) << shards;
  std::set<std::string> draws;
  for (const char* seed : {"1", "2", "3", "4", "1"}) draws.insert(listed({"--sample", "2", "--seed", seed}));
  EXPECT_THAT(draws.size(), testing::AllOf(testing::Gt(1), testing::Lt(5)));
  for (const std::string& draw : draws) EXPECT_EQ(std::ranges::count(draw, '\n'), 2);
}

TEST_F(Suite, RefusesAWrongCall) {
  const std::pair<Words, const char*> calls[] = {{{"tests"}, "no folder there has an op_kernel"},
                                                 {{"absent"}, "absent is not a folder"},
                                                 {{"math", "--filter", "shift"}, "--filter fits no operator"},
                                                 {{"math", "--shard", "3/2"}, "--shard takes I/N"},
                                                 {{"math", "--max-size", "1X"}, "--max-size takes a size"},
                                                 {{"math", "--cases", "0"}, "--cases must be more than 0"},
                                                 {{"math", "--junit", "math/scale/op_host/scale.cpp"}, "--junit"}};
  for (const auto& [words, message] : calls) {
    const Outcome outcome = repository().ascemu(Words{"test"} + words);
    EXPECT_EQ(outcome.status, 2) << outcome;
    EXPECT_THAT(outcome.errors, HasSubstr(message));
  }
}

}  // namespace
}  // namespace ascemu::test
