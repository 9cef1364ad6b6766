#include <gmock/gmock.h>

#include <map>
#include <random>

#include "emu/analysis/debug/debugger.h"
#include "emu/analysis/debug/origins.h"
#include "emu/analysis/debug/stepping.h"
#include "tests/analysis/cases.h"

namespace ascemu::test {
namespace {

using debug::Direction;
using debug::Ordinal;

// Of every memory, register, flag and queue that the launch can see.
size_t fingerprint(const Machine& machine) {
  size_t hash = 0;
  const auto add = [&hash](size_t value) { hash = hash * 1000003 + value; };
  const auto add_bytes = [&](const std::byte* bytes, size_t size) {
    add(std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes), size}));
  };
  for (const auto& [offset, allocation] : machine.gm().allocations()) {
    if (!allocation.freed_at) add_bytes(machine.gm().base() + offset, allocation.bytes);
  }
  for (const Core* core : machine.cores()) {
    for (const Space space : kAll<Space>) {
      if (core->memory().size(space) != 0) add_bytes(core->memory().at(raw_ref(space, 0)), core->memory().size(space));
    }
    for (const uint64_t value : core->registers()) add(value);
    for (const Pipe pipe : kAll<Pipe>) add(core->queue(pipe).size());
    for (uint32_t id = 0; id < kCrossCoreCounters; ++id) add(core->cross_counter(id).raised.size());
    core->flags().for_each([&](const Flag&, const EventFlag& flag) { add(flag.raised.size()); });
  }
  return hash;
}

// Plays a trace from its start, with no checkpoints and nothing of the debugger's.
std::map<Ordinal, size_t> straight_states(const std::string& path, const std::multimap<Ordinal, size_t>& wanted) {
  struct Counter : Observer {
    void after(const Step& /*step*/, const Core& /*core*/) override { ++executed; }
    Ordinal executed = 0;
  } counter;
  const Trace trace(path);
  Player player(trace);
  player.machine().observe(counter);
  std::map<Ordinal, size_t> states;
  for (Ordinal before = 0; player.step() != nullptr; before = counter.executed) {
    if (counter.executed != before && wanted.contains(before)) states[before] = fingerprint(player.machine());
  }
  return states;
}

std::optional<Ordinal> random_move(debug::Debugger& debugger, std::mt19937& random) {
  const debug::Catalog& catalog = debugger.catalog();
  const Direction direction = random() % 2 == 0 ? Direction::Forward : Direction::Back;
  const uint32_t move = random() % 8;
  if (move < 4) return debug::step(catalog, debugger.cursor(), static_cast<debug::Stride>(move), direction);
  if (move == 4) return debug::next_flag_event(catalog, debugger.cursor(), direction);
  if (move != 5 || debugger.effect().written.empty()) return random() % catalog.entries.size();
  // Following a value back borrows the machine, and must leave it at the cursor.
  debug::Place place = debugger.effect().written.front().place;
  place.bytes.end = place.bytes.begin + 1;
  debug::OriginTree tree{debug::origin_of(debugger, place, DType::U8)};
  debug::grow(debugger, tree, 3);
  return debugger.cursor();
}

void expect_walks_to_match_replay(const std::string& path, int moves) {
  debug::Debugger debugger(path);
  std::mt19937 random(moves);
  std::multimap<Ordinal, size_t> walked;
  for (int i = 0; i < moves; ++i) {
    debugger.move_to(random_move(debugger, random).value_or(debugger.cursor()));
    walked.emplace(debugger.cursor(), fingerprint(debugger.machine()));
  }
  const std::map<Ordinal, size_t> straight = straight_states(path, walked);
  EXPECT_GT(straight.size(), moves / 8U);
  for (const auto& [ordinal, state] : walked) ASSERT_EQ(state, straight.at(ordinal)) << path << " at " << ordinal;
}

TEST(Walk, EndsInTheStateOfAStraightReplayUnderEverySchedule) {
  for (const char* schedule : {"program", "late", "random:7"})
    expect_walks_to_match_replay(trace_of("long", schedule), 400);
}

TEST(Walk, GivesARacyKernelItsRecordedBytes) { expect_walks_to_match_replay(trace_of("race", "late"), 100); }

TEST(Walk, CoversCoresThatWriteOneAnothersMemories) {
  expect_walks_to_match_replay(kernel_trace("dav-3510/matmul_to_ub", "950PR"), 120);
}

TEST(Walk, CoversCubeAndMixedKernels) {
  for (const char* name : {"matmul", "matmul_relu", "softmax"}) expect_walks_to_match_replay(shipped_trace(name), 80);
}

}  // namespace
}  // namespace ascemu::test
