#include <fmt/core.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include "emu/trace/trace.h"
#include "tests/support/workspace.h"
#include "tests/trace/open_chunks.h"

namespace ascemu::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

// Holds the compiled program and `plain.atrace`.
const Workspace& desk() {
  static const Workspace workspace;
  [[maybe_unused]] static const bool ready = [] {
    workspace.copy("tests/trace/programs");
    workspace.copy("kernels/host.h");
    const Outcome built = workspace.ascemu({"cc", "scale.asc", "-o", "scale"});
    EXPECT_EQ(built.status, 0) << built;
    return workspace.ascemu({"run", "scale", "--record", "plain.atrace", "--", "plain"}).status == 0;
  }();
  return workspace;
}

Outcome record_mode(const std::string& mode) {
  return desk().ascemu({"run", "scale", "--record", mode + ".atrace", "--", mode});
}

std::string place_of(const char* text) { return fmt::format("scale.asc:{}", desk().line_of("scale.asc", text)); }

MATCHER_P2(Ends, status, text, "") {
  return arg.status == status && testing::Matches(HasSubstr(text))(arg.output + arg.errors);
}

TEST(Record, ARunThatEndsBadlyLeavesATraceThatReplaysAndExports) {
  const struct {
    std::string mode;
    int status;
    const char* summary;
  } endings[] = {{"deadlock", 3, "2 launches, [0-9]+ instructions, 1 finding"},
                 {"crash", 3, "2 launches, [0-9]+ instructions, 1 finding"},
                 {"abort", 1, "1 launch, [0-9]+ instructions, 0 findings"},
                 {"interrupt", 1, "2 launches, [0-9]{5,} instructions, [0-9] finding"},
                 {"spin", 1, "2 launches, [0-9]{5,} instructions, up to where the run was killed"},
                 {"kill", 1, "2 launches, [0-9]{5,} instructions, up to where the run was killed"}};
  for (const auto& [mode, status, summary] : endings) {
    const Outcome run = record_mode(mode);
    EXPECT_EQ(run.status, status) << mode << run;
    const Outcome replayed = desk().ascemu({"replay", mode + ".atrace"});
    EXPECT_EQ(replayed.status, 0) << replayed;
    EXPECT_THAT(replayed.output, ContainsRegex(summary));
    EXPECT_THAT(desk().ascemu({"export", mode + ".atrace", "--format", "profile"}), Ends(0, place_of("DataCopy(in")));
  }
}

TEST(Record, AFullDiskIsReportedAndTheOldTraceStays) {
  EXPECT_THAT(desk().run({"./scale", "plain"}, {"ASCEMU_OPTIONS=--record /dev/full"}), Ends(2, "No space left"));
  desk().write("old.atrace", desk().read("plain.atrace"));
  EXPECT_THAT(desk().run({"sh", "-c", "ulimit -f 2; ASCEMU_OPTIONS=--record=old.atrace ./scale slow"}),
              Ends(2, "old.atrace: File too large"));
  EXPECT_EQ(desk().read("old.atrace"), desk().read("plain.atrace"));
  EXPECT_THAT(desk().ascemu({"export", "plain.atrace", "-o", "/dev/full"}), Ends(2, "No space left"));
}

TEST(Record, AForgottenFileNameDestroysNothing) {
  const std::string source = desk().read("scale.asc");
  const std::string trace = desk().read("plain.atrace");
  EXPECT_THAT(desk().run({"./scale", "plain"}, {"ASCEMU_OPTIONS=--record scale.asc"}),
              Ends(2, "a source file and not a trace"));
  EXPECT_THAT(desk().ascemu({"replay", "--junit", "plain.atrace", "."}), Ends(2, "which is a trace"));
  EXPECT_THAT(desk().ascemu({"export", "plain.atrace", "-o", "plain.atrace"}), Ends(2, "which is a trace"));
  EXPECT_EQ(desk().read("scale.asc"), source);
  EXPECT_EQ(desk().read("plain.atrace"), trace);
}

TEST(Record, ATraceHoldsNoPathOfTheFolderThatItWasMadeIn) {
  std::vector<std::filesystem::path> traces{desk() / "plain.atrace"};
  for (const auto& entry : std::filesystem::recursive_directory_iterator(source_folder() / "traces")) {
    if (entry.path().extension() == ".atrace") traces.push_back(entry);
  }
  for (const std::filesystem::path& path : traces) {
    const Trace trace(path);
    for (SiteId site = 0; site < trace.sites().size(); ++site) {
      for (const Frame& frame : trace.sites().stack(site).frames) {
        ASSERT_FALSE(frame.file.starts_with('/') || frame.function.find(" /") != std::string::npos)
            << path << frame.file << " " << frame.function;
      }
    }
  }
}

// Makes every Muls of a trace an Adds.
void write_altered(const std::string& name) {
  std::vector<OpenChunk> chunks = read_chunks(desk() / "plain.atrace");
  for (OpenChunk& chunk : chunks) {
    const size_t at = chunk.bytes.find("\4Muls");
    if (chunk.kind == ChunkKind::InsnKind && at != std::string::npos) chunk.bytes.replace(at + 1, 4, "Adds");
  }
  write_chunks(desk() / name, chunks);
}

TEST(ReplayCommand, NamesTheSourceLineOfAnAlteredInstructionAndCanUpdate) {
  write_altered("altered.atrace");
  const Outcome replayed = desk().ascemu({"replay", "altered.atrace"});
  EXPECT_EQ(replayed.status, 1);
  EXPECT_THAT(replayed.errors, AllOf(HasSubstr(place_of("Muls(") + ": error: this instruction of scale (launch 0)"),
                                     HasSubstr("Muls(out, in, factor, kCount);"), HasSubstr("vadds")));
  EXPECT_THAT(desk().ascemu({"replay", "altered.atrace", "--update"}), Ends(0, "updated"));
  EXPECT_THAT(desk().ascemu({"replay", "altered.atrace"}), Ends(0, "matches"));
  EXPECT_THAT(desk().ascemu({"diff", "plain.atrace", "altered.atrace"}), Ends(1, "first at z[0]: 0 in A, 2 in B"));
}

TEST(ReplayCommand, TakesAFolderAndWritesJUnit) {
  desk().write("suite/deeper/a <&\"> \x01.atrace", desk().read("plain.atrace"));
  desk().write("suite/cut.atrace", desk().read("plain.atrace").substr(0, 500));
  write_altered("suite/altered.atrace");
  const Outcome replayed = desk().ascemu({"replay", "suite", "--threads", "2", "--junit", "results.xml"});
  EXPECT_THAT(replayed, Ends(2, "3 traces: 1 passed, 1 failed, 1 unreadable"));
  pugi::xml_document xml;
  ASSERT_TRUE(xml.load_string(desk().read("results.xml").c_str()));
  EXPECT_THAT(xml.select_node("//failure").node().text().get(), HasSubstr(place_of("Muls(")));
  EXPECT_THAT(xml.select_node("//error/@message").attribute().value(), HasSubstr("truncated"));
  EXPECT_STREQ(xml.select_node("//testcase[3]/@name").attribute().value(), "suite/deeper/a <&\">  .atrace");
  for (const char* command : {"export", "diff"}) {
    std::vector<std::string> words{command, "suite/cut.atrace"};
    if (command == std::string("diff")) words.emplace_back("plain.atrace");
    EXPECT_THAT(desk().ascemu(words), Ends(2, "suite/cut.atrace: the trace is truncated"));
  }
}

TEST(DiffCommand, ComparesOutputsExactlyOrWithinATolerance) {
  record_mode("inexact");
  EXPECT_THAT(desk().ascemu({"diff", "plain.atrace", "plain.atrace"}), Ends(0, "Outputs: agree"));
  const Outcome exact = desk().ascemu({"diff", "plain.atrace", "inexact.atrace"});
  EXPECT_THAT(exact, AllOf(Ends(1, "z: 2047 of 2048 float elements differ"), Ends(1, "z[1]: 2 in A, 2.0005 in B"),
                           Ends(1, place_of("DataCopy(z_gm") + ": note: in A"),
                           Ends(1, place_of("DataCopy(z_gm") + ": note: in B")));
  EXPECT_THAT(desk().ascemu({"diff", "plain.atrace", "inexact.atrace", "--rtol", "3e-4"}), Ends(0, "within"));
  EXPECT_THAT(desk().ascemu({"diff", "plain.atrace", "inexact.atrace", "--rtol", "2e-4"}), Ends(1, "differ"));
  EXPECT_THAT(desk().ascemu({"diff", "plain.atrace", "inexact.atrace", "--atol", "0.50025"}), Ends(1, "at z[1001]"));
}

TEST(DiffCommand, ANewFindingFailsEvenIfTheRunWasNotChecked) {
  desk().ascemu({"run", "scale", "--no-check", "--record", "racy.atrace", "--", "racy"});
  EXPECT_THAT(desk().ascemu({"diff", "plain.atrace", "racy.atrace"}), AllOf(Ends(1, "1 new, 0"), Ends(1, "[race]")));
  EXPECT_THAT(desk().ascemu({"diff", "racy.atrace", "plain.atrace"}), Ends(0, "0 new, 1 vanished"));
}

TEST(DiffCommand, ShowsTheTimeOfEachPipeAndFailsBeyondTheThreshold) {
  record_mode("slow");
  const Outcome allowed = desk().ascemu({"diff", "plain.atrace", "slow.atrace"});
  EXPECT_EQ(allowed.status, 0);
  EXPECT_THAT(allowed.output, AllOf(ContainsRegex("AIV V .* \\+4900.0%"), ContainsRegex("AIV MTE2 .*0.0%")));
  EXPECT_THAT(desk().ascemu({"diff", "plain.atrace", "slow.atrace", "--max-slowdown", "10%"}), Ends(1, "slower"));
  EXPECT_EQ(desk().ascemu({"diff", "slow.atrace", "plain.atrace", "--max-slowdown", "0"}).status, 0);
}

TEST(ExportCommand, AgreesWithTheProfileOfTheRun) {
  const Outcome run = desk().ascemu({"run", "scale", "--profile", "--report", "report.json", "--", "plain"});
  EXPECT_THAT(run.errors, HasSubstr(desk().ascemu({"export", "plain.atrace", "--format", "profile"}).output));
  EXPECT_THAT(run.errors, AllOf(HasSubstr("an estimated"), HasSubstr("bottleneck:"), HasSubstr("critical path")));
  const double estimate = desk().json("report.json")["launches"][0]["estimated_us"];

  ASSERT_EQ(desk().ascemu({"export", "plain.atrace", "--format", "chrome", "-o", "trace.json"}).status, 0);
  EXPECT_NEAR(desk().json("trace.json")["traceEvents"][1]["dur"], estimate, 0.001);
  ASSERT_EQ(desk().ascemu({"export", "plain.atrace", "-o", "pipes.csv"}).status, 0);
  EXPECT_THAT(desk().read("pipes.csv"), testing::EndsWith(fmt::format(",0,\"scale\",{:.6f}\n", estimate)));
  EXPECT_THAT(desk().ascemu({"export", "plain.atrace", "--launch", "1"}), Ends(2, "no launch"));
  EXPECT_THAT(desk().ascemu({"export", "plain.atrace", "--core", "aiv48"}), Ends(2, "no core 'aiv48'"));
}

}  // namespace
}  // namespace ascemu::test
