#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/workspace.h"

namespace ascemu::test {
namespace {

using testing::HasSubstr;

std::filesystem::path threads_source() { return source_folder() / "tests/simt/programs/threads.asc"; }

const Workspace& threads_workspace() {
  static const Workspace workspace;
  return workspace;
}

Outcome run_threads(const std::string& name, const std::string& options = "", const std::string& level = "-O2") {
  const Workspace& workspace = threads_workspace();
  const std::filesystem::path program = workspace / ("threads" + level);
  if (!std::filesystem::exists(program)) {
    const Outcome built = workspace.ascemu(
        {"cc", threads_source(), level, "--enable-simt", "--npu-arch=dav-3510", "-I", source_folder(), "-o", program});
    EXPECT_EQ(built.status, 0) << built;
  }
  return workspace.run({program, name}, {"ASCEMU_OPTIONS=--report report.json " + options});
}

using RightThreads = testing::TestWithParam<std::string>;

TEST_P(RightThreads, AreSilentAndRightInAnyOrderAndReplay) {
  for (const auto& [options, level] : {std::pair("--threads 2", "-O2"), std::pair("--schedule late", "-O0"),
                                       std::pair("--schedule random:3 --record right.atrace", "-O2")}) {
    const Outcome outcome = run_threads(GetParam(), options, level);
    EXPECT_EQ(outcome.status, 0) << options << outcome;
    EXPECT_THAT(threads_workspace().report("report.json").findings.size(), 0) << options << outcome;
  }
  const Outcome replayed = threads_workspace().ascemu({"replay", "right.atrace"});
  EXPECT_EQ(replayed.status, 0) << replayed;
}

INSTANTIATE_TEST_SUITE_P(Simt, RightThreads,
                         testing::Values("indices", "shuffles", "votes_of_a_branch", "votes_in_a_loop", "tiles",
                                         "atomics", "relay", "lock", "same_values", "copies", "numbers", "long_walk",
                                         "reads_its_own_store", "wait_for_a_warp"),
                         [](const auto& test) { return test.param; });

TEST(Threads, EachFaultIsNamed) {
  const std::tuple<const char*, int, const char*> cases[] = {
      {"repeated_indices", 0, "they store different values"},
      {"returns_early", 0, "only 10 of the 64 threads come to this barrier"},
      {"prints", 3, "Assertion `threadIdx.x != 40' failed"},
      {"counts_its_tries", 3, "a thread polls for ever"},
      {"counts_in_memory", 3, "a thread polls for ever"},
      {"overruns_into_the_other", 3, "[out-of-bounds]"},
      {"warps_spin", 3, "a thread polls for ever"},
      {"long_walk_that_strays", 3, "bytes 1572460..1572464 of argument 'y'"},
      {"spins_in_registers", 3, "threads loop here for ever, without touching memory"},
      {"spins_on_ub", 3, "threads loop here for ever"},
      {"wide_atomic_in_ub", 3, "exist only for GM"},
      {"recurses", 3, "a thread overflows its stack"},
      {"far_outside", 3, "thread 3 writes 4 bytes"},
      {"huge_block", 3, "64 x 64 x 1 threads"},
      {"no_cache", 3, "threads need a data cache"}};
  for (const auto& [name, status, words] : cases) {
    const bool is_long = std::string_view(words).find("polls for ever") != std::string_view::npos;
    const Outcome outcome = run_threads(name, is_long ? "" : "--record fault.atrace");
    EXPECT_EQ(outcome.status, status) << name << outcome;
    EXPECT_THAT(outcome.errors, HasSubstr(words)) << name;
    const Outcome replayed = threads_workspace().ascemu({"replay", "fault.atrace"});
    EXPECT_EQ(replayed.status, 0) << name << replayed;
  }
}

TEST(Threads, PrintInTheirOrder) {
  EXPECT_THAT(run_threads("prints").output, testing::ContainsRegex("thread 1\n.*thread 33\n"));
}

TEST(Threads, AScheduleChangesWhichOfARepeatedIndexIsLeft) {
  EXPECT_THAT(run_threads("repeated_indices", "--schedule late").output, HasSubstr("element 0 is 0, but should be 60"));
}

TEST(Threads, GiveTheSameFindingsOnAnyNumberOfHostThreads) {
  EXPECT_EQ(run_threads("repeated_indices", "--threads 1").errors,
            run_threads("repeated_indices", "--threads 4").errors);
}

TEST(Threads, AreShownAsATableAndNamedAsWriters) {
  run_threads("repeated_indices", "--record table.atrace");
  const auto ask = [](std::vector<std::string> words) {
    words.insert(words.begin(), {"inspect", "table.atrace"});
    return threads_workspace().ascemu(words).output;
  };
  const std::string at = nlohmann::json::parse(ask({"list", "--match", "simt_phase", "--json"})).at(0).at("at");
  const nlohmann::json threads =
      nlohmann::json::parse(ask({"state", "--at", at + "/1", "--json"})).at("function").at("threads");
  ASSERT_EQ(threads.size(), 64);
  EXPECT_EQ(threads[9].at("element"), "y[1]");
  EXPECT_EQ(threads[9].at("found"), 5);
  EXPECT_EQ(threads[9].at("left"), 9);
  EXPECT_THAT(ask({"who", "y[2]"}), HasSubstr("= 62, written by thread 62 at threads.asc:"));
}

TEST(Threads, AStoreComesFromWhatItsThreadLoaded) {
  run_threads("same_values", "--record sources.atrace");
  EXPECT_EQ(threads_workspace().ascemu({"inspect", "sources.atrace", "who", "y[2]"}).status, 0);
  run_threads("copies", "--record sources.atrace");
  const Outcome outcome = threads_workspace().ascemu({"inspect", "sources.atrace", "who", "y[0]"});
  EXPECT_THAT(outcome.output, testing::ContainsRegex("written by thread 7 .*the load.*: staged.*written by thread 0 "))
      << outcome;
}

TEST(Threads, AreRefusedByNameOnAnotherChip) {
  const Workspace workspace;
  workspace.write("other.asc",
                  "#include \"simt_api/asc_simt.h\"\n__simt_vf__ void f() {}\n"
                  "__global__ __vector__ void k() { f(); }\n");
  EXPECT_THAT(workspace.ascemu({"cc", "-c", "other.asc"}).errors, HasSubstr("SIMT exists only on dav-3510"));
  EXPECT_THAT(workspace.ascemu({"cc", "-c", "other.asc", "--enable-simt", "--npu-arch=dav-2201"}).errors,
              HasSubstr("SIMT exists only on dav-3510"));
}

}  // namespace
}  // namespace ascemu::test
