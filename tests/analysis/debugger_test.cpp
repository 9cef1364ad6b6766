#include <gmock/gmock.h>

#include "emu/analysis/debug/core_state.h"
#include "emu/analysis/debug/names.h"
#include "emu/analysis/debug/stepping.h"
#include "tests/analysis/cases.h"

namespace ascemu::test {
namespace {

using debug::Direction;
using testing::ElementsAre;

std::string line_at(const debug::Debugger& debugger) { return debugger.catalog().sources.name(debugger.line()); }

// The lines at which a breakpoint stops, from one end of the trace to the other.
std::vector<std::string> stops_of(debug::Debugger& debugger, const debug::Breakpoint& breakpoint, Direction direction) {
  debugger.move_to(direction == Direction::Forward ? 0 : debugger.catalog().entries.size() - 1);
  std::vector<std::string> lines;
  while (const auto hit = debug::next_hit(debugger.catalog(), debugger.cursor(), {&breakpoint, 1}, direction)) {
    debugger.move_to(hit->at);
    lines.push_back(line_at(debugger));
  }
  return lines;
}

TEST(Debugger, StopsAtAKindOfInstructionInBothDirections) {
  debug::Debugger debugger(trace_of("wrong"));
  const std::string usual = case_line("Adds(out, out, 1.0F");
  const std::string odd = case_line("Adds(out, out, 2.0F");
  EXPECT_THAT(stops_of(debugger, debug::KindBreak{"Adds"}, Direction::Forward), ElementsAre(usual, usual, odd, usual));
  EXPECT_THAT(stops_of(debugger, debug::KindBreak{"Adds"}, Direction::Back), ElementsAre(usual, odd, usual, usual));
}

TEST(Debugger, StopsOnceForEachPassOfALine) {
  debug::Debugger debugger(trace_of("wrong"));
  const debug::LineBreak line{debug::parse_line(debugger.catalog(), debugger.launch(), case_line("Muls(out"))};
  EXPECT_EQ(stops_of(debugger, line, Direction::Forward), std::vector(4, case_line("Muls(out")));
}

TEST(Debugger, WatchesARangeOfMemory) {
  debug::Debugger debugger(trace_of("wrong"));
  const auto writes_to = [&](const char* range) {
    return stops_of(debugger, debug::Watch{debug::parse_range(debugger, {}, range)}, Direction::Forward).size();
  };
  EXPECT_EQ(writes_to("z[63]"), 1);
  EXPECT_EQ(writes_to("z[63]..z[64]"), 2);
  EXPECT_EQ(writes_to("z"), 4);
  EXPECT_EQ(writes_to("x"), 0);
}

TEST(Debugger, FindsTheFirstNanAndTheMaskThatMadeIt) {
  debug::Debugger debugger(trace_of("nan"));
  const debug::Breakpoint nan = debug::NanBreak{};
  debugger.move_to(debug::next_hit(debugger.catalog(), 0, {&nan, 1}, Direction::Forward).value().at);
  EXPECT_EQ(line_at(debugger), case_line("Div(ratios"));
  const debug::VectorMask mask = debug::mask_of(debugger.effect().instruction.insn()).value();
  EXPECT_EQ(mask.lanes, 64);
  EXPECT_TRUE(mask.active(39));
  EXPECT_FALSE(mask.active(40));

  const debug::Place place{{Space::UB, {}}, {1024, 1280}};
  const debug::Marks marks = debugger.marks(place);
  EXPECT_FALSE(marks.states.undefined.any({1024, 1184}));
  EXPECT_TRUE(marks.states.undefined.any({1184, 1185}));
  EXPECT_TRUE(marks.changed.any({1180, 1184}));
  EXPECT_FALSE(marks.written.any({1184, 1280}));
}

TEST(Debugger, OpensADeadlockAtTheWaitThatNeverEnds) {
  debug::Debugger debugger(trace_of("deadlock"));
  EXPECT_EQ(line_at(debugger), case_line("WaitFlag<HardEvent::MTE2_MTE3>(EVENT_ID2"));
  const debug::PipeState store = debug::pipe_states(debugger, 0).back();
  EXPECT_EQ(store.pipe, Pipe::MTE3);
  EXPECT_EQ(store.activity, debug::PipeState::Activity::Waiting);
  EXPECT_GE(store.queued, 1);
  EXPECT_EQ(debug::awaited_by(debugger.catalog(), debugger.catalog().at(*store.head)),
            "MTE2_MTE3 id 2, which never comes");
}

TEST(Debugger, FollowsAQueueBufferThroughItsStates) {
  debug::Debugger debugger(trace_of("wrong"));
  std::vector<std::string> states;
  for (const char* line : {"DataCopy(in, floats_at(x)[tile", "loads.EnQue", "Muls(out", "stores.EnQue"}) {
    debugger.move_to(debug::parse_instruction(debugger.catalog(), debugger.launch(), case_line(line)));
    const debug::QueueBuffer first = debug::queue_buffers(debugger, 0).front();
    states.push_back(first.region.name + " " + debug::state_name(first.after));
  }
  EXPECT_THAT(states, ElementsAre("loads#0 allocated", "loads#0 enqueued", "loads#0 dequeued", "loads#0 free"));
}

TEST(Debugger, ALoadCanBeCancelled) {
  EXPECT_THROW(debug::Debugger(trace_of("long"), {}, [](double done) { return done < 0.5; }), debug::Cancelled);
}

// Fractals of 16 x 16 halves, two down and three across.
TEST(Matrix, UndoesEachFractalLayout) {
  constexpr int64_t kRows = 32;
  constexpr int64_t kColumns = 48;
  for (const debug::Layout layout : {debug::Layout::Nz, debug::Layout::Zz, debug::Layout::Zn}) {
    const debug::Matrix matrix{{{Space::L1, {}}, {0, kRows * kColumns * 2}}, DType::F16, layout, kColumns};
    ASSERT_EQ(matrix.rows(), kRows);
    for (int64_t index = 0; index < kRows * kColumns; ++index) {
      const int64_t fractal = index / 256;
      const int64_t outer = index / 16 % 16;
      const int64_t inner = index % 16;
      const bool down_first = layout == debug::Layout::Nz;
      const int64_t row = (down_first ? fractal % 2 : fractal / 3) * 16 + (layout == debug::Layout::Zn ? inner : outer);
      const int64_t column =
          (down_first ? fractal / 2 : fractal % 3) * 16 + (layout == debug::Layout::Zn ? outer : inner);
      ASSERT_EQ(matrix.index_at(row, column), index) << name_of(layout);
      ASSERT_EQ(matrix.cell_of(index)->row, row);
      ASSERT_EQ(matrix.cell_of(index)->column, column);
    }
  }
}

TEST(Value, IsWrittenWithTheFewestDigitsThatTellIt) {
  const std::tuple<DType, uint64_t, const char*> kValues[] = {
      {DType::F16, 0x2e66, "0.1"},     {DType::F16, 0x3c01, "1.001"},
      {DType::BF16, 0xc049, "-3.14"},  {DType::F16, 0xfc00, "-Inf"},
      {DType::F32, 0x7fc00000, "NaN"}, {DType::I4, 0xf, "-1"},
      {DType::F8E4M3, 0x38, "1"},      {DType::U64, ~uint64_t{0}, "18446744073709551615"}};
  for (const auto& [type, bits, text] : kValues) EXPECT_EQ((Value{type, bits}.text()), text);
}

}  // namespace
}  // namespace ascemu::test
