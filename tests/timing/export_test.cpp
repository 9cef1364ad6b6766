#include "emu/timing/export.h"

#include <gmock/gmock.h>

#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "tests/timing/timed_rig.h"

namespace ascemu::test {
namespace {

using nlohmann::json;

LaunchTiming load_then_add(const std::string& kernel) {
  TimedRig rig;
  const Ref gm = Rig::gm_ref(rig.allocate(16_KiB));
  return rig.time({.kernel = kernel, .blocks = 2}, [&](CoreKind) {
    copy_bytes(ub_at(0), gm, 16_KiB);
    hand_over(Pipe::MTE2, Pipe::V);
    issue(on_floats(LaneOp::Add));
    issue(on_floats(LaneOp::Add));
  });
}

std::string timeline_of(const LaunchTiming& timing, const std::vector<std::string>& cores = {}) {
  std::ostringstream text;
  const SiteTable sites;
  ChromeTraceWriter writer(text, sites, cores);
  writer.add(timing, 0);
  writer.finish();
  return text.str();
}

TEST(ChromeTrace, ArrowsLeadFromSetsToWaitsAndSlicesOnATrackDoNotOverlap) {
  const std::string text = timeline_of(load_then_add("k"), {"aiv1"});
  EXPECT_LT(text.find(R"("profilingType":"op")"), text.find('['));
  const json events = json::parse(text).at("traceEvents");
  std::map<int, double> track_ends;
  std::map<std::pair<int, double>, std::string> slices;
  std::map<std::string, double> times;
  std::map<std::string, std::string> arrow;
  for (const json& event : events) {
    if (event["ph"] == "X") {
      EXPECT_GE(event["ts"].get<double>() + 1e-6, track_ends[event["tid"]]);
      track_ends[event["tid"]] = event["ts"].get<double>() + event["dur"].get<double>();
      slices[{event["tid"], event["ts"]}] = event["name"];
    } else if (event["ph"] != "M") {
      const auto enclosing = std::prev(slices.upper_bound({event["tid"], event["ts"]}));
      EXPECT_TRUE(arrow.emplace(event["ph"], enclosing->second).second);
      times[event["ph"]] = event["ts"];
    }
  }
  EXPECT_EQ(arrow["s"], "set_flag");
  EXPECT_EQ(arrow["f"], "wait_flag");
  EXPECT_LE(times["s"], times["t"]);
  EXPECT_LE(times["s"], times["f"]);
}

TEST(Exports, AKernelsNameStaysText) {
  const std::string name = "=cmd<\"a\", 算子>\n\\";
  const LaunchTiming timing = load_then_add(name);
  EXPECT_EQ(json::parse(timeline_of(timing))["traceEvents"][1]["name"], name);
  EXPECT_TRUE(json::accept(timeline_of(load_then_add("\xff\x01"))));

  std::ostringstream table;
  PipeTableWriter(table).add(timing, 7);
  EXPECT_THAT(table.str(), testing::HasSubstr(",7,\"'=cmd<\"\"a\"\", 算子>\n\\\","));
}

TEST(PipeTable, PutsEachPipesTimeUnderItsMsprofColumn) {
  const LaunchTiming timing = load_then_add("k");
  std::stringstream table;
  PipeTableWriter(table).add(timing, 0);
  std::string names;
  std::string values;
  table >> names >> values;
  std::map<std::string, std::string> row;
  std::istringstream name_cells(names);
  std::istringstream value_cells(values);
  for (std::string name; std::getline(name_cells, name, ',');) std::getline(value_cells, row[name], ',');
  EXPECT_EQ(row["sub_block_id"], "vector0");
  EXPECT_EQ(row["aic_cube_ratio"], "NA");
  EXPECT_NEAR(std::stod(row["aiv_vec_time(us)"]), (2 * 64 + 23) / 1850.0, 0.002);
  EXPECT_NEAR(std::stod(row["aiv_mte2_ratio"]) * std::stod(row["aiv_total_cycles"]), timing.cores[0].busy[Pipe::MTE2],
              1);
}

}  // namespace
}  // namespace ascemu::test
