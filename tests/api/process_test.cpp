#include <gmock/gmock.h>

#include <csignal>
#include <nlohmann/json.hpp>
#include <thread>

#include "emu/base/process.h"
#include "tests/api/programs.h"

namespace ascemu::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Words = std::vector<std::string>;

const Workspace& processes() { return workspace_with("processes.asc", "processes"); }

Words kinds_in(const std::string& report) {
  Words kinds;
  for (const Report::Finding& finding : processes().report(report).findings) kinds.push_back(finding.kind);
  return kinds;
}

// The program runs by itself, or under `ascemu run`.
class Process : public testing::TestWithParam<bool> {
 protected:
  static Outcome run(Words steps, const std::string& options = "") {
    const Words start =
        GetParam() ? Words{build_folder() / "bin/ascemu", "run", "processes", "--"} : Words{"./processes"};
    steps.insert(steps.begin(), start.begin(), start.end());
    return processes().run(steps, {"ASCEMU_OPTIONS=--report run.json " + options});
  }
};

TEST_P(Process, AFindingInAChildFailsTheRun) {
  for (const Words& steps : {Words{"racing-child"}, {"clean", "racing-child", "clean"}, {"clean", "abrupt-child"}}) {
    const Outcome outcome = run(steps);
    EXPECT_EQ(outcome.status, 3) << outcome;
    EXPECT_THAT(kinds_in("run.json"), ElementsAre("race")) << outcome;
    const nlohmann::json report = processes().json("run.json");
    EXPECT_EQ(report["launches"].size(), steps.size());
    EXPECT_EQ(report["findings"][0]["launch"], steps.size() - 1);
  }
}

TEST_P(Process, AChildDoesNotRepeatItsParentsFindings) {
  const Outcome outcome = run({"race", "clean-child"});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(kinds_in("run.json"), ElementsAre("race"));
  EXPECT_EQ(outcome.errors.find("[race]"), outcome.errors.rfind("[race]")) << outcome;
}

TEST_P(Process, AFindingBeforeAnAbruptExitFailsTheRun) {
  EXPECT_EQ(run({"race", "_exit"}).status, 3);
  EXPECT_THAT(kinds_in("run.json"), ElementsAre("race"));
  EXPECT_EQ(run({"clean", "_exit"}).status, 0);
  EXPECT_THAT(kinds_in("run.json"), ElementsAre());
}

TEST_P(Process, AFindingInAStaticDestructorIsInTheReport) {
  const Outcome outcome = run({"clean", "late-race"}, "--record run.atrace");
  EXPECT_EQ(outcome.status, 3) << outcome;
  EXPECT_THAT(kinds_in("run.json"), ElementsAre("race"));
  EXPECT_EQ(processes().json("run.json")["status"], 3);
  EXPECT_EQ(processes().json("run.json")["launches"].size(), 2);
}

TEST_P(Process, AChildLeavesTheTraceWhole) {
  for (const Words& steps : {Words{"clean", "clean-child", "clean"}, {"clean-child", "clean-child"}}) {
    const Outcome outcome = run(steps, "--record run.atrace");
    EXPECT_EQ(outcome.status, 0) << outcome;
    EXPECT_THAT(outcome.errors, HasSubstr("is not recorded"));
    const Outcome replayed = processes().ascemu({"replay", "run.atrace"});
    EXPECT_EQ(replayed.status, 0) << replayed;
  }
}

TEST_P(Process, AReportTellsHowTheRunEnded) {
  for (const char* end : {"kill", "crash"}) {
    for (const Words& steps : {Words{end}, {"clean", end}}) {
      EXPECT_EQ(run({"clean"}).status, 0);
      EXPECT_EQ(processes().json("run.json")["finished"], true);
      EXPECT_NE(run(steps).status, 0);
      EXPECT_EQ(processes().json("run.json")["finished"], false) << end;
      EXPECT_THAT(kinds_in("run.json"), ElementsAre("unfinished")) << end;
    }
  }
  EXPECT_EQ(run({"clean", "fail"}).status, 1);
  EXPECT_EQ(processes().json("run.json")["status"], 1);
}

TEST_P(Process, AFailedLaunchFailsOneWaitAndLaterLaunchesWork) {
  const Outcome outcome = run({"failures"}, "--record failures.atrace");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_EQ(outcome.output, "507035 0 1\n507034 0 1\n507035 0 1\n100000 100000 1\n") << outcome;
  const Outcome replayed = processes().ascemu({"replay", "failures.atrace"});
  EXPECT_EQ(replayed.status, 0) << replayed;
}

INSTANTIATE_TEST_SUITE_P(Started, Process, testing::Bool(), [](auto& it) { return it.param ? "ByRun" : "Directly"; });

TEST(Run, KeepsAFindingOfAProgramThatVanishes) {
  for (const char* end : {"kill", "exec"}) {
    EXPECT_EQ(processes().ascemu({"run", "processes", "--report", "run.json", "--", "race", end}).status, 3);
    EXPECT_THAT(kinds_in("run.json"), ElementsAre("race", "unfinished"));
  }
}

TEST(Run, LeavesNoCleanReportAfterACompileError) {
  processes().write("broken.asc", "int main() { return oops; }\n");
  EXPECT_EQ(processes().ascemu({"run", "broken.asc", "--report", "run.json"}).status, 2);
  EXPECT_THAT(kinds_in("run.json"), ElementsAre("unfinished"));
}

template <class Condition>
bool comes_true(Condition holds) {
  for (int tries = 0; tries < 3000 && !holds(); ++tries) std::this_thread::sleep_for(std::chrono::milliseconds(20));
  return holds();
}

// An orphan may stay a zombie, which has no executable.
bool is_running(pid_t id) {
  std::error_code gone;
  return !std::filesystem::read_symlink("/proc/" + std::to_string(id) + "/exe", gone).empty();
}

TEST(Run, TakesTheProgramWithItWhenItIsKilled) {
  for (const char* step : {"endless", "endless-child"}) {
    processes().write("id", "");
    Child run({.words = {build_folder() / "bin/ascemu", "run", processes() / "processes", "--report",
                         processes() / "run.json", "--", step},
               .output = processes() / "id"});
    ASSERT_TRUE(comes_true([] { return processes().read("id").ends_with('\n'); }));
    const pid_t program = std::stoi(processes().read("id"));
    kill(run.id(), SIGKILL);
    run.wait();
    if (!comes_true([program] { return !is_running(program); })) {
      kill(program, SIGKILL);
      ADD_FAILURE() << step << " runs on";
    }
    EXPECT_THAT(kinds_in("run.json"), ElementsAre("unfinished"));
  }
}

TEST(Limits, AMillionSmallAllocationsWork) {
  const Outcome outcome = processes().run({"./processes", "1000000"});
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_EQ(outcome.errors, "");
}

TEST(Limits, ATraceOfPackedAllocationsReplays) {
  EXPECT_EQ(processes().ascemu({"run", "processes", "--record", "many.atrace", "--", "6000"}).status, 0);
  const Outcome replayed = processes().ascemu({"replay", "many.atrace"});
  EXPECT_EQ(replayed.status, 0) << replayed;
}

// A sanitizer's shadow memory fits under no such limit.
#ifndef ASCEMU_SANITIZE
Outcome run_within(const std::string& kib, const std::string& steps) {
  return processes().run({"sh", "-c", "ulimit -v " + kib + " && exec ./processes " + steps},
                         {"ASCEMU_OPTIONS=--threads 2"});
}

TEST(Limits, ARunFitsInLittleAddressSpaceOrSaysWhatItNeeds) {
  const Outcome roomy = run_within("2000000", "40000 race");
  EXPECT_EQ(roomy.status, 3);
  EXPECT_THAT(roomy.errors, HasSubstr("[race]"));

  const Outcome cramped = run_within("100000", "clean");
  EXPECT_NE(cramped.status, 0);
  const std::string advice = "needs `ulimit -v ";
  const size_t at = cramped.errors.find(advice);
  ASSERT_NE(at, std::string::npos) << cramped;
  EXPECT_EQ(run_within(std::to_string(std::stol(cramped.errors.substr(at + advice.size()))), "clean").status, 0);
}
#endif

// Stands for a program of another version: it needs `start`, and data that our library lacks.
void build_stranger(const std::string& start, const std::string& versions) {
  processes().write("other/library.c", "int kind; void " + start + "(long arch) {}\n");
  processes().write("other/versions.map", versions);
  processes().write("other/main.c",
                    "extern int kind; void " + start + "(long); int main() { " + start + "(2201); return kind; }\n");
  const Outcome built = processes().run({"sh", "-c",
                                         "cd other && clang-19 -shared -fPIC library.c "
                                         "-Wl,-soname,libascemu.so,--version-script,versions.map -o libascemu.so && "
                                         "clang-19 main.c libascemu.so -o ../stranger"});
  ASSERT_EQ(built.status, 0) << built;
}

TEST(Versions, AProgramOfAnotherIsRefused) {
  const std::string ours = "LD_LIBRARY_PATH=" + (build_folder() / "lib").string();
  for (const auto& [start, versions, message] :
       {std::tuple("ascemu_built_for", "{ global: *; };", "built by ascemu 0.1"),
        std::tuple("ascemu_start", "ASCEMU_99 { global: *; };", "version `ASCEMU_99' not found")}) {
    build_stranger(start, versions);
    const Outcome direct = processes().run({"./stranger"}, {ours});
    EXPECT_NE(direct.status, 0);
    EXPECT_THAT(direct.errors, HasSubstr(message));
    const Outcome started = processes().ascemu({"run", "stranger"});
    EXPECT_EQ(started.status, 2);
    EXPECT_THAT(started.errors, HasSubstr("built by another version of ascemu"));
  }
}

// Python has no sanitizer's runtime.
#ifndef ASCEMU_SANITIZE
TEST(Embedding, PythonMeetsFaultsAndKeepsItsSignalsAndItsStatus) {
  const Workspace& workspace = workspace_with("library.asc", "library.so");
  const Outcome outcome = workspace.run({"/usr/bin/python3", "host.py"}, {"ASCEMU_OPTIONS=--report python.json"});
  EXPECT_EQ(outcome.status, 5) << outcome;
  const std::string overrun = std::to_string(workspace.line_of("kernels.h", "// the overrun"));
  EXPECT_THAT(outcome.output, HasSubstr("507035 kernel fail failed\nkernels.h:" + overrun + ": dst writes 32 bytes"));
  EXPECT_THAT(outcome.output, HasSubstr("507034 kernel fail failed"));
  EXPECT_THAT(outcome.output, HasSubstr("the kernel crashed"));
  EXPECT_THAT(kinds_in("python.json"), ElementsAre("out-of-bounds", "deadlock", "bad-operand", "race"));
  EXPECT_THAT(kinds_in("small.json"), ElementsAre("race"));
  const Outcome replayed = workspace.ascemu({"replay", "part.atrace"});
  EXPECT_EQ(replayed.status, 0) << replayed;
  EXPECT_THAT(replayed.output, HasSubstr("1 launch"));
}
#endif

}  // namespace
}  // namespace ascemu::test
