// Which launches are called endless, and the order in which cores go.

#include <set>

#include "emu/issue/dispatcher.h"
#include "tests/support/findings.h"
#include "tests/support/probe.h"
#include "tests/support/rig.h"

namespace ascemu::test {
namespace {

TEST(Liveness, ABlockedPipeStallsTheScalarUnitInTheEnd) {
  for (const char* schedule : {"program", "late"}) {
    Rig rig({.schedule = schedule});
    const LaunchEnd end = rig.run(CoreKind::AIV, [] {
      wait(Pipe::MTE2, Pipe::V, 1);
      while (true) issue(Probe{Pipe::V, ub(0), ub(32)});
    });
    EXPECT_EQ(end, LaunchEnd::Deadlock);
    EXPECT_THAT(rig.findings(), testing::ElementsAre(IsError(FindingKind::Deadlock, "V waits for MTE2_V id 1")));
    EXPECT_EQ(rig.machine().cores()[0]->queue(Pipe::V).size(), Dispatcher::kLongestQueue + 1);
  }
}

// The loop issues flags beside its loads, which cost least.
template <class Load>
LaunchEnd loop_past_the_limit(Rig& rig, Load load) {
  constexpr uint32_t kIterations = 1 << 20;
  return rig.run(CoreKind::AIV, [&] {
    for (uint32_t i = 0; i < kIterations; ++i) {
      load(i);
      for (int pair = 0; pair < 17; ++pair) order(Pipe::V, Pipe::MTE2);
    }
  });
}

TEST(Liveness, ALongLoopThatComesBackToOneLoadButAlsoLoadsOthersIsNoDeadlock) {
  Rig rig({.audit_footprints = false});
  EXPECT_EQ(loop_past_the_limit(rig, [](uint32_t i) { get(ub(i % 64 == 0 ? 4096 + i / 64 * 4 : i % 64 * 4)); }),
            LaunchEnd::Completed);
}

TEST(Liveness, APollThatCountsItsTriesIsADeadlockInTheEnd) {
  Rig rig({.audit_footprints = false});
  const Ref word = Rig::gm_ref(rig.gm(std::vector<uint32_t>{0}));
  EXPECT_EQ(loop_past_the_limit(rig, [&](uint32_t) { get(word); }), LaunchEnd::Deadlock);
  EXPECT_THAT(rig.findings(), testing::ElementsAre(IsError(FindingKind::Deadlock, "polls for ever")));
}

TEST(Liveness, APollForABlockThatHasNoCoreYetSaysSo) {
  Rig rig;
  const Ref word = Rig::gm_ref(rig.gm(std::vector<uint32_t>{0}));
  rig.launch({.blocks = 49}, [&](CoreKind) {
    if (this_block().block == 48) put(word, 1);
    while (get(word) == 0) {
    }
  });
  EXPECT_THAT(rig.findings(), testing::ElementsAre(IsError(FindingKind::Deadlock, "only 48 of the 49 blocks")));
}

TEST(Schedules, VaryTheOrderOfCores) {
  const auto last_writer = [](const std::string& schedule) {
    Rig rig({.schedule = schedule.c_str()});
    const Ref word = Rig::gm_ref(rig.gm(std::vector<uint32_t>{0}));
    rig.launch({.blocks = 4}, [&](CoreKind) { put(word, this_block().block); });
    return rig.read<uint32_t>(word, 1).front();
  };
  EXPECT_EQ(last_writer("program"), 3);
  EXPECT_EQ(last_writer("late"), 0);
  std::set<uint32_t> writers;
  for (int seed = 0; seed < 24; ++seed) writers.insert(last_writer("random:" + std::to_string(seed)));
  EXPECT_EQ(writers.size(), 4);
  EXPECT_EQ(last_writer("random:3"), last_writer("random:3"));
}

}  // namespace
}  // namespace ascemu::test
