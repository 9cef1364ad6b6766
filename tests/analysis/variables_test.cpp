#include <fmt/core.h>
#include <gmock/gmock.h>

#include <random>

#include "emu/analysis/debug/breakpoints.h"
#include "emu/analysis/debug/calls.h"
#include "emu/analysis/debug/expressions.h"
#include "emu/analysis/debug/names.h"
#include "emu/analysis/debug/origins.h"
#include "emu/analysis/debug/skipped_sets.h"
#include "emu/analysis/replay.h"
#include "tests/analysis/variable_cases.h"

namespace ascemu::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

debug::LineBreak break_at(const debug::Debugger& debugger, std::string_view code, std::string_view filter = "") {
  debug::LineBreak breakpoint{
      debug::parse_line(debugger.catalog(), debugger.launch(), std::to_string(variables_line(code)))};
  debug::parse_filter(debugger.launch(), filter, breakpoint);
  return breakpoint;
}

void run_to(debug::Debugger& debugger, std::string_view code, std::string_view filter = "") {
  const debug::Breakpoint breakpoint = break_at(debugger, code, filter);
  const debug::Stop stop =
      debug::next_stop(debugger, {&breakpoint, 1}, debug::kBeforeFirst, debug::Direction::Forward).value();
  EXPECT_EQ(stop.problem, "");
  debugger.move_to(stop.at);
}

std::string shown(debug::Debugger& debugger, std::string_view expression) {
  const debug::Variables variables = debugger.variables();
  try {
    return variables.text(debug::evaluate_anywhere(variables, expression));
  } catch (const std::invalid_argument& error) {
    return error.what();
  }
}

TEST(Variables, ShowEveryKindByName) {
  debug::Debugger debugger(variables_trace("kinds"));
  run_to(debugger, "Adds(to, to, late", "on aiv1 from 2");
  const std::pair<const char*, const char*> kExpected[] = {{"row", "99"},
                                                           {"Process::row", "1"},
                                                           {"is_odd", "true"},
                                                           {"weight", "1.5"},
                                                           {"late", "4"},
                                                           {"kDepth", "2"},
                                                           {"kTile", "64"},
                                                           {"inherited", "-7"},
                                                           {"this->tiling_->rows", "4"},
                                                           {"tiling_->strides", "{1, -2, 3}"},
                                                           {"tiling.low", "6"},
                                                           {"tiling.high", "-9"},
                                                           {"tiling.mode", "Plain"},
                                                           {"tiling.mode == Scaled", "false"},
                                                           {"stored->strides[1]", "-2"},
                                                           {"stored->high", "-9"},
                                                           {"to", "64 float at UB+0x800"},
                                                           {"to[3]", "71"},
                                                           {"x_gm_", "256 float at x"},
                                                           {"x_gm_[65]", "65"},
                                                           {"op.tiles_[0]", "64 float at UB+0x400"},
                                                           {"(row + 1) / 3 * 2 - 7 % 4", "63"},
                                                           {"row < 5 && to[row] > 0", "false"},
                                                           {"nothing", "there is no variable 'nothing' here"},
                                                           {"to[64]", "to has no element 64"},
                                                           {"row / 0", "'row / 0' divides by zero"},
                                                           {"row & 1 | 010 ^ 1 << 2", "13"},
                                                           {"Process::row & 1 && row >> 1 == 49", "true"},
                                                           {"Operator::kDepth", "2"},
                                                           {"Proces::row", "Proces is not on the call stack"},
                                                           {"row +", "'row +' lacks a name or a number before ''"}};
  for (const auto& [expression, value] : kExpected) EXPECT_EQ(shown(debugger, expression), value) << expression;
  EXPECT_EQ(debug::call_text(debugger.catalog(), debugger.cursor()), "Adds(to, to, 4, 64)");
}

TEST(Variables, SayThatAMemberWasNeverSet) {
  EXPECT_THAT(cases().ascemu({"inspect", shipped_trace("faults/member_never_set"), "vars"}).output,
              HasSubstr("never set"));
}

TEST(Variables, NeverShowWhatAnEarlierPassLeft) {
  debug::Debugger debugger(variables_trace("kinds"));
  run_to(debugger, "// before `late`", "if row == 2");
  EXPECT_EQ(shown(debugger, "late"), "(out of scope, or not set yet)");
  run_to(debugger, "// after the block", "if row == 2");
  EXPECT_EQ(shown(debugger, "late"), "3.5");
}

TEST(Variables, AreTheSameFromEitherSideAndAcrossChunks) {
  debug::Debugger debugger(variables_trace("lengthy"));
  const auto chunks = std::ranges::count(debugger.trace().file().chunks(), ChunkKind::Variables, &Chunk::kind);
  EXPECT_GE(chunks, 3);
  std::mt19937 random(1);
  for (uint64_t i = 0, turn = 0; turn < 200; ++turn) {
    i = turn % 4 == 0 ? random() % 15000 : (i + 14990 + random() % 20) % 15000;
    const debug::Variables variables = debugger.variables_at(2 * i + turn % 2);
    ASSERT_EQ(variables.value(debug::evaluate(variables, 0, "hashes[15]"))->bits, (i + 15) * 0x9e3779b97f4a7c15);
  }
}

TEST(Variables, MakeTheSameFileEachTimeAndSurviveAnUpdate) {
  EXPECT_EQ(read_file(variables_trace("kinds")), read_file(variables_trace("kinds", "-again")));
  const std::string copy = variables_trace("kinds", "-again");
  update_trace(Trace(variables_trace("kinds")), copy, {});
  debug::Debugger debugger(copy);
  EXPECT_EQ(shown(debugger, "Process::row"), "3");
}

TEST(Variables, AgreeWithGdb) {
  const Outcome built =
      cases().ascemu({"cc", "-g", "-O0", "-ftrivial-auto-var-init=zero", variables_source(), "-o", "plain"});
  ASSERT_EQ(built.status, 0) << built;
  const std::string settings =
      fmt::format("python ASCEMU, TRACE, EVERY = '{}', '{}', 5", (build_folder() / "bin/ascemu").string(),
                  std::filesystem::path(variables_trace("kinds")).filename().string());
  const Outcome outcome =
      cases().run({"gdb", "-nx", "-batch", "-ex", "set environment ASCEMU_OPTIONS=--record plain.atrace", "-ex",
                   settings, "-x", source_folder() / "tests/analysis/gdb_variables.py", "--args", "./plain", "kinds"});
  EXPECT_THAT(outcome.output, testing::ContainsRegex("\"values\": [1-9][0-9][0-9], \"wrong\": 0")) << outcome;
}

TEST(Variables, ChangeNoFinding) {
  const Outcome plain = cases().ascemu({"run", variables_source(), "--", "guarded"});
  EXPECT_THAT(plain.errors, AllOf(HasSubstr("zero"), HasSubstr("[out-of-bounds]"), testing::Not(HasSubstr("stack"))));
  EXPECT_THAT(plain.errors, AllOf(HasSubstr("if (copy.rows > 1)"), HasSubstr("copy.row[1] = 1")));
  variables_trace("kinds");
  EXPECT_EQ(cases().ascemu({"run", "variables", "--record", "guarded.atrace", "--", "guarded"}).errors, plain.errors);
}

TEST(Variables, AReleasedTraceSaysThatItHasNone) {
  const Outcome outcome = cases().ascemu({"inspect", shipped_trace("formats/1/softmax"), "vars"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.errors, HasSubstr("This trace has no variables"));
}

TEST(Variables, DamagedOnesAreRefusedOrHarmless) {
  const ChunkReader original(variables_trace("kinds"));
  std::mt19937 random(2);
  int refused = 0;
  for (int round = 0; round < 150; ++round) {
    const std::string path = cases() / "damaged.atrace";
    std::filesystem::remove(path);
    {
      ChunkWriter file(path);
      for (const Chunk& chunk : original.chunks()) {
        std::string bytes = original.read(chunk);
        if (chunk.kind == (round % 2 == 0 ? ChunkKind::Types : ChunkKind::Variables))
          bytes[random() % bytes.size()] = static_cast<char>(random() % 24);
        file.write(chunk.kind, bytes, chunk.events);
      }
      file.close();
    }
    try {
      debug::Debugger debugger(path);
      for (debug::Ordinal at = 0; at < debugger.catalog().entries.size(); at += 3) {
        const debug::Variables variables = debugger.variables_at(at);
        debug::call_text(debugger.catalog(), at);
        for (size_t frame = 0; frame < variables.frames(); ++frame) {
          for (const debug::Variable& variable : variables.of_frame(frame))
            EXPECT_NE(variables.text(variable) + variables.type_name(*variable.type), "");
        }
      }
    } catch (const TraceError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 10);
}

TEST(Breakpoints, StopAtTheSameHitsInBothDirections) {
  debug::Debugger debugger(variables_trace("kinds"));
  const debug::Breakpoint breakpoint = break_at(debugger, "DataCopy(to, x_gm_", "on aiv1 from 2 if row != 2");
  const auto rows = [&](debug::Ordinal from, debug::Direction direction) {
    std::vector<std::string> seen;
    while (const auto stop = debug::next_stop(debugger, {&breakpoint, 1}, from, direction)) {
      debugger.move_to(from = stop->at);
      seen.push_back(debugger.current().core().name() + " " + shown(debugger, "row"));
    }
    return seen;
  };
  EXPECT_THAT(rows(0, debug::Direction::Forward), ElementsAre("aiv1 1", "aiv1 3"));
  EXPECT_THAT(rows(debugger.catalog().entries.size() - 1, debug::Direction::Back), ElementsAre("aiv1 3", "aiv1 1"));
  const debug::Breakpoint misspelt = break_at(debugger, "DataCopy(to, x_gm_", "rwo == 2");
  EXPECT_THAT(debug::next_stop(debugger, {&misspelt, 1}, 0, debug::Direction::Forward)->problem, HasSubstr("'rwo'"));
}

TEST(History, GoesThroughTheLoadsThatMadeAScalarAndNoOthers) {
  debug::Debugger debugger(variables_trace("scalars"));
  const auto sources_of = [&](const char* element) {
    debug::OriginTree tree{debug::origin_of(debugger, debug::parse_range(debugger, {}, element), DType::F32)};
    debug::grow(debugger, tree, 8);
    std::vector<std::string> names;
    for (const debug::OriginTree& source : tree.sources.at(0).sources)
      names.push_back(source.origin.name + " " + source.origin.argument);
    return names;
  };
  EXPECT_THAT(sources_of("z[1]"), testing::UnorderedElementsAre("in[1] ", "in[4] 0.125", "in[2] 0.125"));
  EXPECT_THAT(sources_of("z[9]"), ElementsAre("in[9] "));
  EXPECT_THAT(sources_of("z[17]"), ElementsAre("in[17] ", "in[5] 5"));
}

TEST(History, TakesALibraryCallForOneStep) {
  debug::Debugger debugger(variables_trace("scalars"));
  debug::OriginTree tree{debug::origin_of(debugger, debug::parse_range(debugger, {}, "out[32]"), DType::F32)};
  debug::grow(debugger, tree, 1);
  EXPECT_EQ(tree.origin.author, "ReduceSum(out[32], in, out[40], 10)");
  EXPECT_EQ(tree.origin.value.number(), 45);
  ASSERT_EQ(tree.sources.size(), 1);
  EXPECT_EQ(tree.sources[0].origin.name, "in[0]");
}

TEST(History, NamesNoSourceThatAVectorFunctionHasStoredOver) {
  const std::string source = source_folder() / "tests/analysis/programs/function.asc";
  ASSERT_EQ(
      cases().ascemu({"run", source, "-O0", "-DTWO_PASSES", "--soc", "950PR", "--record", "passes.atrace"}).status, 0);
  const std::string answer = cases().ascemu({"inspect", "passes.atrace", "who", "z[3]"}).output;
  EXPECT_THAT(answer.substr(0, answer.find("Writes")),
              AllOf(HasSubstr("z[3] = 12"), HasSubstr("x[3]"), testing::Not(HasSubstr("uninitialised"))));
}

TEST(History, NamesOnlyTheElementThatALibraryCallReadAndNoLoadThatWasOverwritten) {
  const auto who = [](const char* element) {
    return cases().ascemu({"inspect", variables_trace("library"), "who", element}).output;
  };
  // tanh(1) is 0.76159.
  EXPECT_THAT(who("z[17]"),
              AllOf(HasSubstr("bent[1] = 0.76159"), HasSubstr("in[1] = 1"), testing::Not(HasSubstr("in[0]")),
                    testing::Not(HasSubstr("in[7]")), testing::Not(HasSubstr("several"))));
  EXPECT_THAT(who("z[33]"), AllOf(HasSubstr("in[33] = 33"), testing::Not(HasSubstr("GetValue"))));
  EXPECT_THAT(cases().ascemu({"inspect", variables_trace("library"), "dump", "bent"}).output, HasSubstr("0.76159"));
}

TEST(Breakpoints, OnALibraryFunctionStopOnceForEachCall) {
  debug::Debugger debugger(variables_trace("library"));
  const debug::Breakpoint breakpoint = debug::KindBreak{"Tanh"};
  const auto stop = debug::next_stop(debugger, {&breakpoint, 1}, 0, debug::Direction::Forward);
  ASSERT_TRUE(stop);
  EXPECT_FALSE(debug::next_stop(debugger, {&breakpoint, 1}, stop->at, debug::Direction::Forward));
  debugger.move_to(stop->at);
  EXPECT_EQ(shown(debugger, "grid[1][2]"), "6");
}

TEST(Inspect, FindsATensorByItsNameAndNoInternalMemory) {
  const Outcome out = cases().ascemu({"inspect", variables_trace("kinds"), "dump", "tiles_[1]", "--count", "2"});
  EXPECT_THAT(out.output, AllOf(HasSubstr("UB+0x800"), HasSubstr("196"))) << out;
  for (const char* name : {"sum", "work", "SPR"}) {
    EXPECT_THAT(cases().ascemu({"inspect", variables_trace("kinds"), "dump", name}).errors,
                HasSubstr("there is no buffer"));
  }
  EXPECT_THAT(
      cases().ascemu({"inspect", variables_trace("scalars"), "calls"}).output,
      AllOf(HasSubstr("DataCopy(in, x_gm, 64)"), HasSubstr("in.GetValue(4)"), HasSubstr("PipeBarrier<PIPE_ALL>()"),
            HasSubstr("Muls(out[8], in[8], 3, 8)"), HasSubstr("DataCopy(z_gm, alias, {.blockCount=1, .blockLen=3})")));
}

TEST(Inspect, NamesATensorThatLiesInsideAnotherAsTheCallHadIt) {
  const std::string trace = variables_trace("carved");
  EXPECT_THAT(cases().ascemu({"inspect", trace, "calls"}).output,
              AllOf(HasSubstr("Adds(peaks, spare, 2, 8)"), HasSubstr("Muls(sums[40], spare, 2, 8)")));
  EXPECT_THAT(cases().ascemu({"inspect", trace, "who", "peaks[3]"}).output,
              AllOf(HasSubstr("spare[3]"), HasSubstr("Duplicate(sums, 1, 64)")));
}

TEST(Deadlock, MarksTheSetThatWasSkipped) {
  const debug::Debugger never(variables_trace("skipped"));
  const auto sets = debug::skipped_sets(never.catalog(), never.catalog().findings.at(0));
  ASSERT_EQ(sets.size(), 1);
  EXPECT_EQ(sets[0].line.number, variables_line("if (never) SetFlag"));
  const debug::Debugger seldom(shipped_trace("faults/conditional_signal"));
  const debug::SkippedSet set = debug::skipped_sets(seldom.catalog(), seldom.catalog().findings.at(0)).at(0);
  EXPECT_THAT(std::string(seldom.catalog().sources.text(set.line)), HasSubstr("if (had_work"));
}

TEST(Deadlock, OfACycleIsPutDownToTheFlagThatLacksASet) {
  const debug::Debugger debugger(variables_trace("starved"));
  const Finding& finding = debugger.catalog().findings.at(0);
  EXPECT_THAT(finding.fix, HasSubstr("SetFlag<HardEvent::MTE3_V>(0) once for each wait"));
  EXPECT_EQ(debug::skipped_sets(debugger.catalog(), finding).at(0).line.number, variables_line("if (tile != 2)"));
}

TEST(Timeline, TheCursorPartsWhatHasRunFromWhatHasNot) {
  debug::Debugger debugger(shipped_trace("matmul_relu"));
  const debug::Timeline& timeline = debugger.timeline();
  int bends = 0;
  for (debug::Ordinal at = 0; at < debugger.catalog().entries.size(); at += debugger.catalog().entries.size() / 7) {
    const Cycles time = timeline.extent(at).begin;
    for (const debug::Lane& lane : timeline.lanes()) {
      const Cycles line = timeline.frontier(lane, at, time);
      bends += line != time ? 1 : 0;
      for (size_t i = 0; i < lane.steps.size(); ++i) {
        if (timeline.at(lane, i).time.role != StepTime::Role::Work) continue;
        ASSERT_TRUE(lane.steps[i] <= at ? timeline.extent(lane, i).end <= line
                                        : timeline.extent(lane, i).begin >= line);
      }
    }
  }
  EXPECT_GT(bends, 0);
}

}  // namespace
}  // namespace ascemu::test
