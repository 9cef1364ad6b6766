#include <gmock/gmock.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <regex>

#include "tests/support/workspace.h"

namespace ascemu::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* kCorrect = "correct.asc";

// Every exhibit in one program, since compiling takes far longer than running.
class Gallery : public Workspace {
 public:
  Gallery() {
    copy("kernels/faults");
    write(kCorrect, std::regex_replace(read_file(source_folder() / "tests/faults" / kCorrect),
                                       std::regex("kernels/faults/"), ""));
    write("gallery.h", std::regex_replace(read("gallery.h"), std::regex(R"(\.\./host)"), "host"));
    write("host.h", read_file(source_folder() / "kernels/host.h"));
    build("", "dav-2201");
    build("dav-3510", "dav-3510");
  }

  Outcome show(const std::string& name, bool repaired, const std::string& options = "") const {
    const std::filesystem::path path = name;
    return run({*this / path.parent_path() / "all", path.filename(), repaired ? "repaired" : ""},
               {"ASCEMU_OPTIONS=--report report.json " + options});
  }
  std::vector<Report::Finding> findings() const { return report("report.json").findings; }

 private:
  void build(const std::filesystem::path& folder, const std::string& arch) const {
    std::string all;
    for (const auto& entry : std::filesystem::directory_iterator(*this / folder)) {
      if (entry.path().extension() == ".asc") all += "#include \"" + entry.path().filename().string() + "\"\n";
    }
    write(folder / "all.cce", all);
    const Outcome built = ascemu({"cc", folder / "all.cce", "--npu-arch=" + arch, "-o", folder / "all"});
    EXPECT_EQ(built.status, 0) << built;
  }
};

const Gallery& gallery() {
  static const Gallery built;
  return built;
}

bool names_line(const Report::Finding& finding, const std::string& file, int line) {
  return std::any_of(finding.sites.begin(), finding.sites.end(),
                     [&](const Report::Site& site) { return site.file.ends_with("/" + file) && site.line == line; });
}

void expect_silent(const std::string& name) {
  for (const char* options : {"--threads 2", "--schedule late", "--schedule random:7 --threads 1"}) {
    const Outcome outcome = gallery().show(name, true, options);
    EXPECT_EQ(outcome.status, 0) << options << '\n' << outcome;
    EXPECT_THAT(outcome.output, HasSubstr(std::filesystem::path(name).filename().string() + ": "));
    EXPECT_THAT(outcome.errors, IsEmpty()) << options;
  }
}

struct Fault {
  std::string name;
  std::string kind;
  std::string severity;
  // Part of what the user reads.
  std::string gist;
};

std::ostream& operator<<(std::ostream& to, const Fault& fault) { return to << fault.name; }

const Fault kFaults[] = {
    {"use_after_signal", "race", "error", "comes before that last use"},
    {"no_return_flags", "race", "error", "SetFlag<HardEvent::V_MTE2>"},
    {"store_from_vecin", "race", "error", "not MTE3 against MTE2"},
    {"raw_pointer_read", "race", "error", "auto sync does not see raw pointers"},
    {"wrong_source_pipe", "race", "error", "comes from S, not from V"},
    {"fill_then_load", "race", "error", "may land last"},
    {"double_set", "flag-misuse", "error", "the first set, never consumed"},
    {"conditional_signal", "deadlock", "error", "2 sets for 3 waits"},
    {"counter_overflow", "flag-misuse", "error", "more than 15 times"},
    {"flags_left_raised", "flag-misuse", "warning", "upsets the next kernel"},
    {"wrong_event_id", "deadlock", "error", "near miss"},
    {"nine_event_ids", "flag-misuse", "error", "id 7 is taken here"},
    {"event_id_out_of_range", "flag-misuse", "error", "outside 0 to 7"},
    {"past_end_of_ub", "out-of-bounds", "error", "61472 bytes past the end of UB"},
    {"past_end_of_buffer", "out-of-bounds", "error", "4 bytes past the end of its buffer"},
    {"empty_call_past_ub", "out-of-bounds", "error", "even if no element is accessed"},
    {"misaligned_operand", "misaligned", "error", "offset 4, which is not a multiple of 32"},
    {"short_copy", "misaligned", "warning", "16 bytes asked, 0 copied"},
    {"past_end_of_gm", "out-of-bounds", "warning", "argument 'y', 12 bytes past"},
    {"counter_mode_left_on", "state-leak", "warning", "counter mode"},
    {"atomic_left_on", "state-leak", "warning", "the next launch inherits it"},
    {"repeat_wraps", "uninitialized", "error", "never computed"},
    {"stride_wraps", "bad-operand", "warning", "overwrite each other"},
    {"tensor_without_memory", "bad-operand", "warning", "dst is a LocalTensor that was never given memory"},
    {"shared_cache_line", "stale-cache", "error", "even with flushes"},
    {"store_not_flushed", "stale-cache", "error", "never flushed"},
    {"clear_races_atomic", "race", "error", "atomically updates"},
    {"output_never_written", "uninitialized", "warning", "bytes 256..512 of argument 'y', which were never written"},
    {"no_free_buffer", "queue-misuse", "error", "no free buffer"},
    {"empty_queue", "queue-misuse", "error", "DeQue of an empty queue"},
    {"freed_twice", "queue-misuse", "error", "already free"},
    {"never_freed", "queue-misuse", "warning", "never freed"},
    {"used_while_queued", "queue-misuse", "warning", "between its EnQue"},
    {"used_after_free", "queue-misuse", "warning", "after its FreeTensor"},
    {"unit_flag_never_raised", "deadlock", "error", "waits for the unit flags of its blocks of L0C to be full"},
    {"unit_flag_on_one_side", "race", "error", "HardEvent::M_FIX"},
    {"unit_flags_left_full", "flag-misuse", "warning", "still full when the kernel ends"},
    {"stride_cut_short", "bad-operand", "warning", "65536 is cut to 16 bits and becomes 0"},
    {"offset_wraps", "bad-operand", "warning", "the product 4294967296 wraps round in uint32_t"},
    {"member_never_set", "uninitialized", "warning", "a member that was never set"},
    {"variable_never_set", "uninitialized", "warning", "a variable that was never set"},
    {"size_never_given", "bad-operand", "warning", "GetSize returns 0"},
    {"silu_in_place", "bad-operand", "warning", "Silu: dst overlaps the source"},
    {"scratch_is_source", "bad-operand", "warning", "sharedTmpBuffer overlaps"},
    {"gather_in_place", "bad-operand", "warning", "element 64 is gathered from bytes that an earlier repeat"},
    {"brcb_in_place", "bad-operand", "warning", "a later repeat reads"},
    {"brcb_without_stride", "bad-operand", "warning", "dstBlkStride is 0"},
    {"broadcast_in_place", "bad-operand", "warning", "Broadcast: dst overlaps the source"},
    {"broadcast_of_ragged_rows", "bad-operand", "warning", "a row must be whole blocks"},
    {"no_dequant_scale", "bad-operand", "warning", "SetDeqScale"},
    {"second_pipe", "queue-misuse", "warning", "a second TPipe"},
    {"pool_longer_than_shared", "out-of-bounds", "warning", "whose memory it shares only 128"},
    {"matmul_without_end", "bad-operand", "warning", "has had no End"},
    {"matmul_without_workspace", "bad-operand", "warning", "system workspace"},
    {"matmul_owns_the_flag", "flag-misuse", "warning", "own flags 0 to 1"},
    {"matmul_sums_with_unit_flags", "flag-misuse", "warning", "enUnitFlag"},
    {"dav-3510/ctrl_left_changed", "state-leak", "warning", "bit 60 of CTRL"},
    {"dav-3510/atomics_in_any_order", "race", "note", "PipeBarrier<PIPE_MTE3>"},
    {"dav-3510/load_past_ub", "out-of-bounds", "error", "a load starts at byte 262144"},
    {"dav-3510/wrong_mutex", "race", "error", "nothing orders the two"},
    {"dav-3510/mutex_on_one_pipe", "race", "error", "PipeBarrier<PIPE_MTE2>"},
    {"dav-3510/nested_mutex", "flag-misuse", "error", "cannot nest"},
    {"dav-3510/unlocked_by_another_pipe", "flag-misuse", "error", "which MTE2 locked"},
    {"dav-3510/mutex_left_locked", "flag-misuse", "error", "still locked"},
    {"dav-3510/wait_holds_wrong_pipe", "race", "error", "CrossCoreWaitFlag<2, PIPE_MTE3>"},
    {"dav-3510/ub_not_handed_back", "race", "error", "CrossCoreWaitFlag<2, PIPE_MTE1>"},
    {"dav-3510/vectors_share_l1", "race", "error", "its own part of L1"},
    {"dav-3510/no_thread_barrier", "race", "error", "put asc_syncthreads(); between"},
    {"dav-3510/two_thread_barriers", "deadlock", "error", "waits at this barrier, but thread"},
    {"dav-3510/sum_without_atomics", "race", "error", "use atomics"},
    {"dav-3510/bins_never_cleared", "uninitialized", "error", "uninitialised"},
    {"dav-3510/thread_past_the_end", "out-of-bounds", "error", "thread 100"},
    {"dav-3510/thread_past_its_array", "out-of-bounds", "error", "past the end of its buffer"},
    {"dav-3510/too_many_threads", "bad-operand", "error", "128"},
    {"dav-3510/no_thread_fence", "race", "error", "asc_threadfence()"},
    {"dav-3510/thread_spins_for_ever", "deadlock", "error", "polls"},
    {"dav-3510/no_flag_after_threads", "race", "error", "V_MTE3"},
    {"dav-3510/threads_without_ub", "out-of-bounds", "error", "data cache"},
};

// The finding must name each line that the file marks with (1), (2) or (3), and (1) first.
void expect_fault(const Fault& fault, const Outcome& outcome) {
  const std::string file = fault.name + ".asc";
  const std::string text = gallery().read(file);
  const auto is_the_one = [&](const Report::Finding& finding) {
    bool named = finding.kind == fault.kind && finding.severity == fault.severity;
    for (const std::string mark : {"// (1)\n", "// (2)\n", "// (3)\n"}) {
      if (text.find(mark) == std::string::npos) continue;
      const int line = gallery().line_of(file, mark);
      named = named && names_line(finding, file, line) && (mark[4] != '1' || finding.sites[0].line == line);
    }
    return named;
  };
  EXPECT_TRUE(std::ranges::any_of(gallery().findings(), is_the_one)) << outcome;
  EXPECT_THAT(outcome.errors, HasSubstr(fault.gist));
  EXPECT_TRUE(fault.severity != "error" || outcome.status == 3) << outcome;
}

using Exhibit = testing::TestWithParam<Fault>;

TEST_P(Exhibit, IsFoundAtItsLinesUnderEverySchedule) {
  expect_fault(GetParam(), gallery().show(GetParam().name, false));
  EXPECT_TRUE(gallery().show(GetParam().name, false, "--schedule late").errors.find("[" + GetParam().kind + "]") !=
              std::string::npos);
}

TEST_P(Exhibit, IsRightAndSilentOnceRepaired) { expect_silent(GetParam().name); }

INSTANTIATE_TEST_SUITE_P(Faults, Exhibit, testing::ValuesIn(kFaults),
                         [](const auto& test) { return std::filesystem::path(test.param.name).filename().string(); });

TEST(Floats, AreFollowedFromWhereTheyStopBeingFinite) {
  const Fault faults[] = {{"cast_overflows_half", "bad-operand", "warning", "an infinity in half"},
                          {"bits_moved_as_half", "bad-operand", "warning", "this is no copy"},
                          {"dav-3510/zero_by_zero", "bad-operand", "warning", "a NaN in float"}};
  for (const Fault& fault : faults) {
    EXPECT_THAT(gallery().show(fault.name, false).errors, IsEmpty()) << fault;
    expect_fault(fault, gallery().show(fault.name, false, "--check-floats --record floats.atrace"));
    EXPECT_EQ(gallery().findings().size(), 1) << fault;
    EXPECT_EQ(gallery().ascemu({"replay", "floats.atrace"}).status, 0) << fault;
    const Outcome repaired = gallery().show(fault.name, true, "--check-floats");
    EXPECT_EQ(repaired.status, 0) << repaired;
    EXPECT_THAT(repaired.errors, IsEmpty());
  }
}

TEST(Compiling, WarnsOfWhatTheVendorsCompilerRefusesOrLeavesOut) {
  const std::string file = "compiling/not_for_a_card.asc";
  const Outcome outcome = gallery().ascemu({"run", file});
  for (const std::string gist :
       {"virtual", "recursion", "new", "std::vector", "lacks __aicore__", "std::exp", "delete", "compiled out"}) {
    const std::string line = std::to_string(gallery().line_of(file, "// (" + gist + ")"));
    EXPECT_THAT(outcome.errors, testing::ContainsRegex(":" + line + ":[0-9]+: warning: [^\n]*" + gist));
  }
  const Outcome repaired = gallery().ascemu({"run", file, "-DREPAIRED"});
  EXPECT_EQ(repaired.status, 0) << repaired;
  EXPECT_THAT(repaired.errors, IsEmpty());
}

TEST(VectorBarrier, IsNeededOnlyWithoutAutoSync) {
  EXPECT_THAT(gallery().show("no_vector_barrier", false).errors, IsEmpty());
  const std::vector<std::string> run{"run",      "no_vector_barrier.asc", "--cce-auto-sync=off",
                                     "--report", "report.json",           "--"};
  expect_fault({"no_vector_barrier", "race", "error", "PipeBarrier<PIPE_V>"}, gallery().ascemu(run));
  std::vector<std::string> repaired = run;
  repaired.emplace_back("repaired");
  EXPECT_THAT(gallery().ascemu(repaired).errors, IsEmpty());
}

TEST(LocalMemBar, IsNeededBetweenAStoreAndALoadOfAnotherRegister) {
  std::vector<std::string> run{"run", "dav-3510/no_local_mem_bar.asc", "--soc", "950PR", "--report", "report.json",
                               "--"};
  expect_fault({"dav-3510/no_local_mem_bar", "race", "error", "LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>"},
               gallery().ascemu(run));
  run.emplace_back("repaired");
  const Outcome repaired = gallery().ascemu(run);
  EXPECT_EQ(repaired.status, 0);
  EXPECT_THAT(repaired.errors, IsEmpty());
}

using CorrectKernel = testing::TestWithParam<std::string>;

TEST_P(CorrectKernel, IsRightAndSilent) { expect_silent(GetParam()); }

INSTANTIATE_TEST_SUITE_P(Faults, CorrectKernel,
                         testing::Values("poison_in_padding", "harmless_liberties", "wait_before_set",
                                         "queue_reuses_ids", "covered_by_auto_sync", "calls_for_the_other_core",
                                         "software_barrier", "set_and_wait_in_gm", "scalar_semaphore",
                                         "atomic_counter_semaphore", "atomic_adds", "neighbouring_bytes",
                                         "unit_flag_pipeline", "placed_through_address", "lists_of_pointers",
                                         "barrier_words_cleared", "idle_block_at_barrier", "last_block_gathers",
                                         "shared_variable"),
                         [](const auto& test) { return test.param; });

TEST(CorrectKernels, AreReportedWithoutTheStepThatMakesThemCorrect) {
  const std::pair<const char*, const char*> cases[] = {
      {"poison_in_padding", "warning uninitialized"}, {"software_barrier", "error race"},
      {"scalar_semaphore", "error stale-cache"},      {"atomic_counter_semaphore", "error race"},
      {"polls_for_ever", "error deadlock"},           {"neighbouring_bytes", "warning race"},
      {"unit_flag_pipeline", "error race"},           {"load_into_padding", "warning out-of-bounds"}};
  for (const auto& [name, expected] : cases) {
    const Outcome outcome = gallery().show(name, false);
    const Report::Finding first = gallery().findings().at(0);
    EXPECT_EQ(first.severity + " " + first.kind, expected) << name << '\n' << outcome;
  }
}

TEST(CorrectKernels, AreToldWhatIsMissingBetweenTheirCoresUnderEverySchedule) {
  const std::pair<const char*, const char*> cases[] = {
      {"last_block_gathers", "put SyncAll() between"},
      {"barrier_words_cleared", "a software barrier or a polled flag must start as zeros"},
      {"idle_block_at_barrier", "a SyncAll that not every core reaches: aiv3 (block 3) has finished"},
      {"shared_variable", "reads the variable 'shared_steps'"}};
  for (const auto& [name, gist] : cases) {
    for (const char* options : {"", "--schedule late", "--schedule random:2"}) {
      const Outcome outcome = gallery().show(name, false, options);
      EXPECT_EQ(outcome.status, 3) << name << ' ' << options;
      EXPECT_THAT(outcome.errors, HasSubstr(gist)) << name << ' ' << options;
    }
  }
}

TEST(Findings, AboutPollsAreTheSameInAReplay) {
  for (const char* name : {"last_block_gathers", "scalar_semaphore", "software_barrier", "shared_variable"}) {
    for (const bool repaired : {false, true}) {
      gallery().show(name, repaired, "--schedule random:4 --record polls.atrace");
      const Outcome replayed = gallery().ascemu({"replay", "polls.atrace"});
      EXPECT_EQ(replayed.status, 0) << name << '\n' << replayed;
    }
  }
}

TEST(Findings, OneMissingFlagIsOneFindingWithACount) {
  gallery().show("no_return_flags", false);
  const nlohmann::json findings = gallery().json("report.json")["findings"];
  ASSERT_EQ(findings.size(), 2);
  EXPECT_EQ(findings[0]["count"], 3);
  EXPECT_THAT(findings[1]["fix"].get<std::string>(), HasSubstr("MTE3_V"));
}

TEST(Findings, PastingEachFixAboveItsLineSilencesTheKernel) {
  gallery().show("no_return_flags", false);
  const nlohmann::json findings = gallery().json("report.json")["findings"];
  std::istringstream source(gallery().read("no_return_flags.asc"));
  std::string mended;
  int number = 0;
  for (std::string line; std::getline(source, line); mended += line + "\n") {
    ++number;
    for (const nlohmann::json& finding : findings) {
      const std::string fix = finding["fix"];
      std::smatch parts;
      ASSERT_TRUE(std::regex_search(fix, parts, std::regex("^add (.*;) before line ([0-9]+)"))) << fix;
      if (std::stoi(parts[2]) == number) mended += parts[1].str() + "\n";
    }
  }
  gallery().write("mended.cce", mended);
  const Outcome outcome = gallery().ascemu({"run", "mended.cce", "--schedule", "late"});
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.errors, IsEmpty());
}

TEST(Findings, AreTheSameOnAnyNumberOfThreads) {
  for (const char* name : {"software_barrier", "clear_races_atomic", "shared_cache_line"}) {
    EXPECT_EQ(gallery().show(name, false, "--threads 1").errors, gallery().show(name, false, "--threads 4").errors);
  }
}

TEST(Schedules, LateTurnsARaceIntoWrongNumbers) {
  EXPECT_EQ(gallery().show("wrong_source_pipe", false, "--no-check").status, 0);
  EXPECT_THAT(gallery().show("wrong_source_pipe", false, "--no-check --schedule late").output,
              HasSubstr("but should be"));
}

TEST(Suppressions, HideFindingsByKindAndPlace) {
  const std::string place = "fill_then_load.asc:" + std::to_string(gallery().line_of("fill_then_load.asc", "// (2)\n"));
  const auto status_with = [](const std::string& options) {
    return gallery().show("fill_then_load", false, options).status;
  };
  EXPECT_EQ(status_with("--suppress race:" + place), 0);
  EXPECT_EQ(status_with("--suppress race:fill_then_load.asc:1"), 3);
  EXPECT_EQ(status_with("--suppress misaligned"), 3);
  gallery().write("rules.txt", "\xef\xbb\xbf# 已知\r\n\r\n  race : " + place + "  # benign\r\n");
  EXPECT_EQ(status_with("--suppressions rules.txt"), 0);
  EXPECT_EQ(gallery().show("wrong_event_id", false, "--suppress deadlock").status, 3);
}

TEST(Profile, NotesFlagsThatOrderNothingAndBarriersThatOrderOnePair) {
  EXPECT_THAT(gallery().show("needless_sync", false).errors, IsEmpty());
  const Outcome outcome = gallery().show("needless_sync", false, "--profile");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.errors, HasSubstr("this V_MTE2 flag ordered nothing"));
  EXPECT_THAT(outcome.errors, HasSubstr("only ordered MTE2 before V"));
  EXPECT_EQ(gallery().findings().size(), 2) << outcome;
  gallery().show("needless_sync", true, "--profile");
  EXPECT_THAT(gallery().findings().size(), 0);
}

}  // namespace
}  // namespace ascemu::test
