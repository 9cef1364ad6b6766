#include <gmock/gmock.h>

#include <utility>

#include "emu/base/spool.h"
#include "emu/timing/gm_model.h"
#include "isa/model/insn/cube/fixpipe.h"
#include "isa/model/insn/cube/mmad.h"
#include "isa/model/insn/issue.h"
#include "isa/model/insn/scalar.h"
#include "tests/timing/timed_rig.h"

namespace ascemu::test {
namespace {

using Fate = StepTime::Fate;

auto within(double percent, double expected) { return testing::DoubleNear(expected, expected * percent / 100); }

double vector_busy(const LaunchTiming& timing) { return timing.mean_busy(CoreKind::AIV, Pipe::V); }
double load_us(const LaunchTiming& timing) { return timing.us(timing.mean_busy(CoreKind::AIV, Pipe::MTE2)); }

MatMul half_product(uint16_t m, uint16_t n, uint16_t k, UnitFlag unit_flag = UnitFlag::Off) {
  return {.c = raw_ref(Space::L0C, 0),
          .a = raw_ref(Space::L0A, 0),
          .b = raw_ref(Space::L0B, 0),
          .m = m,
          .n = n,
          .k = k,
          .unit_flag = unit_flag};
}

// The cycles are those that the vendor measured for each placement.
TEST(VectorTime, BankConflictsCostWhatTheCardShows) {
  const struct {
    int64_t dst, src1;
    double cycles;
  } placements[] = {{0x20000, 0x10100, 88}, {0x10000, 0x4000, 154}, {0x14100, 0x10000, 154},
                    {0x4000, 0x10100, 88},  {0x4020, 0x10100, 139}, {0x10100, 0x10100, 88}};
  TimedRig rig;
  for (const auto& placement : placements) {
    const LaunchTiming timing = rig.time([&] { issue(on_floats(LaneOp::Add, placement.dst, 0, placement.src1)); });
    EXPECT_THAT(vector_busy(timing), within(10, placement.cycles)) << placement.dst << " " << placement.src1;
  }
}

TEST(VectorTime, EightBlocksInOneGroupTakeEightCycles) {
  LaneWise strided = on_floats(LaneOp::Abs);
  strided.src0 = {ub_at(0), 16, 1};
  TimedRig rig;
  const double plain = vector_busy(rig.time([] { issue(on_floats(LaneOp::Abs)); }));
  EXPECT_EQ(vector_busy(rig.time([&] { issue(strided); })) - plain, 7 * 64);
}

TEST(VectorTime, LatencyOverlapsUnlessABarrierWaitsForIt) {
  TimedRig rig;
  const auto hundred_exps = [&](bool barriers) {
    return vector_busy(rig.time([&] {
      for (int i = 0; i < 100; ++i) {
        issue(on_floats(LaneOp::Exp));
        if (barriers) issue(Barrier{Pipe::V});
      }
    }));
  };
  EXPECT_THAT(hundred_exps(false), within(1, 100 * 4096 / 32.0));
  EXPECT_THAT(hundred_exps(true), within(2, 100 * (4096 / 32.0 + 24)));
}

TEST(CubeTime, ProductsRunAtThePublishedRateWithPartialFractalsRoundedUp) {
  TimedRig rig;
  const LaunchTiming timing = rig.time(CoreKind::AIC, 1, [] {
    for (int i = 0; i < 20; ++i) issue(half_product(113, 256, 64));
  });
  EXPECT_THAT(timing.mean_busy(CoreKind::AIC, Pipe::M), within(1, 20 * 1.0177 * 128 * 256 * 64 / 4096));
  EXPECT_EQ(timing.bottleneck(), (PipeOfKind{CoreKind::AIC, Pipe::M}));
}

TEST(CubeTime, WithUnitFlagsFixpipeFollowsTheLastProductAndTheNextProductFollowsFixpipe) {
  TimedRig rig;
  const Ref out = Rig::gm_ref(rig.allocate(size_t{128} * 128 * 4));
  const LaunchTiming timing = rig.time(CoreKind::AIC, 1, [&] {
    issue(half_product(128, 128, 64, UnitFlag::Keep));
    issue(half_product(128, 128, 64, UnitFlag::Flip));
    issue(FixpipeCopy{.dst = out,
                      .src = raw_ref(Space::L0C, 0),
                      .m = 128,
                      .n = 128,
                      .src_stride = 128,
                      .dst_stride = 128,
                      .unit_flag = UnitFlag::Flip});
    issue(half_product(128, 128, 64, UnitFlag::Keep));
  });
  const std::vector<StepTime>& steps = timing.cores[0].steps;
  EXPECT_EQ(steps[2].cause(), (StepId{0, 2}));
  EXPECT_GE(steps[2].start(), steps[1].start());
  EXPECT_LT(steps[2].start(), steps[1].end());
  EXPECT_GT(steps[3].end(), steps[2].end());
  // Fixpipe is busy from its issue, although it can only start with the second product.
  EXPECT_THAT(timing.mean_busy(CoreKind::AIC, Pipe::FIX), within(1, steps[2].end() - steps[2].issue));
}

TEST(MemoryTime, OneCoreLoadsAndStoresAsFastAsTheCard) {
  TimedRig rig;
  const Ref gm = Rig::gm_ref(rig.allocate(24_KiB));
  const LaunchTiming timing = rig.time([&] {
    copy_bytes(ub_at(0), gm, 8_KiB);
    copy_bytes(ub_at(8_KiB), gm + 8_KiB, 8_KiB);
    hand_over(Pipe::MTE2, Pipe::MTE3);
    copy_bytes(gm + 16_KiB, ub_at(0), 8_KiB);
  });
  EXPECT_THAT(load_us(timing), within(10, 0.379));
  EXPECT_THAT(timing.us(timing.mean_busy(CoreKind::AIV, Pipe::MTE3)), within(10, 0.159));
}

TEST(MemoryTime, CoresShareTheBandwidthOfGmAndASecondPassComesFromL2) {
  constexpr uint32_t kTile = 64_KiB;
  constexpr int64_t kPerCore = 32 * kTile;
  constexpr double kTotal = 48 * kPerCore;
  TimedRig rig;
  Ref gm = Rig::gm_ref(rig.allocate(48 * kPerCore));
  const auto passes = [&](int count) {
    return rig.time(CoreKind::AIV, 48, [&] {
      for (int64_t done = 0; done < count * kPerCore; done += kTile) {
        copy_bytes(ub_at(0), gm + (this_block().block * kPerCore + done % kPerCore), kTile);
      }
    });
  };
  const LaunchTiming once = passes(1);
  const LaunchTiming twice = passes(2);
  EXPECT_THAT(kTotal / load_us(once), within(10, 1.49e6));
  EXPECT_THAT(kTotal / (load_us(twice) - load_us(once)), within(15, 5.5e6));
  EXPECT_EQ(twice.gm.l2_hit_bytes, kTotal);
  gm.bypass_l2 = true;
  EXPECT_EQ(passes(2).gm.l2_hit_bytes, 0);
}

TEST(MemoryTime, AFullL2GivesUpOldLinesForASliceThatFits) {
  const Chip& chip = *find_chip("310P3");
  const int64_t slice = (int64_t{chip.l2_mib} << 20) * 2 / 5;
  GmModel gm(chip);
  for (int64_t pass = 0; pass < 8; ++pass) {
    for (int64_t done = 0; done + 512 <= slice; done += 512)
      gm.serve({pass / 2 * (int64_t{1} << 24) + done, 512}, 0, 0);
  }
  EXPECT_EQ(2 * gm.traffic().l2_hit_bytes, gm.traffic().read_bytes);
}

TEST(MemoryTime, ShortRowsAndUnalignedRowsAreSlower) {
  TimedRig rig;
  const Ref gm = Rig::gm_ref(rig.allocate(size_t{1} << 20));
  const auto rows_of = [&](uint32_t bytes, int64_t skew) {
    return load_us(rig.time([&] { issue(BurstCopy{{ub_at(0), gm + skew, 64_KiB / bytes, bytes, bytes, 1024}}); }));
  };
  EXPECT_GT(rows_of(128, 0), 2 * rows_of(512, 0));
  EXPECT_GT(rows_of(512, 32), rows_of(512, 0));
  EXPECT_GT(rows_of(512, 2), rows_of(512, 32));
}

// Loads, computes and stores 16 tiles through one or two buffers.
void stream_tiles(const Ref& gm, int32_t buffers) {
  for (int32_t tile = 0; tile < 16; ++tile) {
    const int32_t id = tile % buffers;
    const Ref own = gm + (this_block().block * 16 + tile) * int64_t{16_KiB};
    if (tile >= buffers) issue(WaitFlag{{Pipe::MTE3, Pipe::MTE2, id}});
    copy_bytes(ub_at(id * 16_KiB), own, 16_KiB);
    hand_over(Pipe::MTE2, Pipe::V, id);
    issue(on_floats(LaneOp::Exp, id * 16_KiB, id * 16_KiB));
    hand_over(Pipe::V, Pipe::MTE3, id);
    copy_bytes(own, ub_at(id * 16_KiB), 16_KiB);
    if (tile + buffers < 16) issue(SetFlag{{Pipe::MTE3, Pipe::MTE2, id}});
  }
}

LaunchTiming time_tiles(int32_t buffers, uint32_t blocks, unsigned threads = 1, const char* schedule = "program") {
  TimedRig rig(threads, schedule);
  const Ref gm = Rig::gm_ref(rig.allocate(size_t{blocks} * 16 * 16_KiB));
  return rig.time(CoreKind::AIV, blocks, [&] { stream_tiles(gm, buffers); });
}

TEST(Timeline, OneBufferPutsEveryPipeOnTheCriticalPathAndTwoOverlapThem) {
  const LaunchTiming single = time_tiles(1, 1);
  for (const Pipe pipe : {Pipe::MTE2, Pipe::V, Pipe::MTE3}) {
    EXPECT_THAT(single.critical_path[CoreKind::AIV][pipe], within(3, single.cores[0].busy[pipe]));
  }
  EXPECT_EQ(single.bottleneck(), (PipeOfKind{CoreKind::AIV, Pipe::MTE2}));
  EXPECT_LT(time_tiles(2, 1).cycles, 0.75 * single.cycles);
}

TEST(Timeline, PipesStartInOrderAndNoWaitEndsBeforeItsSet) {
  const LaunchTiming timing = time_tiles(2, 3);
  for (const CoreTiming& core : timing.cores) {
    EnumArray<Pipe, Cycles> started;
    for (const StepTime& step : core.steps) {
      EXPECT_GE(step.start(), std::exchange(started[step.pipe], step.start()));
      EXPECT_LE(step.end(), timing.cycles + 1);
      if (step.role != StepTime::Role::Wait) continue;
      const StepTime& set = timing.step(step.cause().value());
      EXPECT_EQ(timing.mnemonics[set.mnemonic], "set_flag");
      EXPECT_GE(step.end(), set.end());
    }
  }
}

TEST(Timeline, NeitherThreadsNorTheScheduleChangeTheEstimate) {
  const double cycles = time_tiles(2, 5).cycles;
  EXPECT_EQ(time_tiles(2, 5, 2).cycles, cycles);
  EXPECT_EQ(time_tiles(2, 5, 2, "late").cycles, cycles);
  EXPECT_EQ(time_tiles(2, 5, 1, "random:3").cycles, cycles);
}

TEST(Timeline, AFullQueueHoldsBackTheScalarUnit) {
  TimedRig rig;
  const LaunchTiming timing = rig.time([] {
    for (int i = 0; i < 3000; ++i) issue(on_floats(LaneOp::Add));
  });
  EXPECT_THAT(static_cast<double>(timing.cores[0].steps.back().in_queue), within(5, 32 * 64));
  EXPECT_THAT(timing.critical_path[CoreKind::AIV][Pipe::V], within(1, 3000 * 64));
}

TEST(Timeline, MoreWorkBehindAWaitThanAQueueHoldsStillGetsATime) {
  TimedRig rig;
  const LaunchTiming timing = rig.time([] {
    issue(WaitFlag{{Pipe::S, Pipe::V, 0}});
    for (int i = 0; i < 100; ++i) issue(on_floats(LaneOp::Add));
    issue(SetFlag{{Pipe::S, Pipe::V, 0}});
  });
  EXPECT_THAT(vector_busy(timing), within(1, 100 * 64));
}

TEST(Timeline, BlocksBeyondTheCoresRunInWaves) {
  TimedRig rig;
  const auto core_time = [&](uint32_t blocks) {
    return rig.time(CoreKind::AIV, blocks, [] { issue(on_floats(LaneOp::Add)); }).mean_core_time(CoreKind::AIV);
  };
  const double wave = core_time(2 * 48) - core_time(48);
  EXPECT_GT(wave, 64);
  EXPECT_THAT(core_time(4 * 48), within(1, core_time(48) + 3 * wave));
}

TEST(AcrossCores, ABarrierWaitsForTheSlowestCore) {
  TimedRig rig;
  const LaunchTiming timing = rig.time({.blocks = 3, .mixed = true}, [](CoreKind) {
    for (int i = 0; i < (this_block().block == 1 ? 100 : 1); ++i) issue(on_floats(LaneOp::Add));
    issue(CrossSet{CrossMode::AllOfKind, Pipe::V, 0});
    issue(CrossWait{Pipe::S, 0});
  });
  EXPECT_EQ(timing.step({0, 3}).cause(), (StepId{1, 101}));
  EXPECT_GT(timing.step({0, 3}).end(), timing.step({1, 100}).end());
  EXPECT_TRUE(timing.step({1, 50}).critical);
}

TEST(AcrossCores, ReadingAFlagInGmWaitsForItsWriterButReadingBesideItDoesNot) {
  TimedRig rig;
  const Ref flag = Rig::gm_ref(rig.allocate(64));
  const LaunchTiming timing = rig.time(CoreKind::AIV, 3, [&] {
    const uint32_t block = this_block().block;
    if (block == 0) {
      for (int i = 0; i < 100; ++i) issue(on_floats(LaneOp::Add));
      hand_over(Pipe::V, Pipe::S);
      issue(ScalarStore{{flag}, 1});
    } else {
      // Taking a turn puts this core after the first in the canonical order.
      issue(ScalarStore{{flag + (32 + 4 * block)}, 1});
      issue(ScalarLoad{{flag + (block == 1 ? 0 : 4)}});
    }
  });
  const Cycles written = timing.cores[0].steps.back().end();
  EXPECT_GE(timing.cores[1].steps.back().start(), written);
  EXPECT_LT(timing.cores[2].steps.back().end(), written);
}

TEST(StoppedLaunch, ADeadlockLeavesATimelineWithTheStuckWait) {
  TimedRig rig;
  const LaunchTiming timing = rig.time([] {
    issue(on_floats(LaneOp::Add));
    issue(WaitFlag{{Pipe::MTE2, Pipe::V, 0}});
    for (int i = 0; i < 50; ++i) issue(on_floats(LaneOp::Add));
  });
  const std::vector<StepTime>& steps = timing.cores[0].steps;
  EXPECT_EQ(timing.end, LaunchEnd::Deadlock);
  ASSERT_EQ(steps.size(), 52);
  EXPECT_EQ(steps[0].fate, Fate::Ran);
  EXPECT_EQ(steps[1].fate, Fate::Stuck);
  EXPECT_EQ(steps[51].fate, Fate::Queued);
}

TEST(StoppedLaunch, AFaultEndsTheTimelineAtTheFaultingInstruction) {
  TimedRig rig;
  const LaunchTiming timing = rig.time([] {
    issue(on_floats(LaneOp::Add));
    issue(on_floats(LaneOp::Add, 191_KiB));
  });
  EXPECT_EQ(timing.end, LaunchEnd::Fault);
  EXPECT_THAT(timing.cores[0].steps, testing::ElementsAre(testing::Field(&StepTime::fate, Fate::Ran),
                                                          testing::Field(&StepTime::fate, Fate::Stuck)));
}

TEST(Spool, ReadsBackWhatWentToItsFileInEitherDirection) {
  SpoolStore store(0);
  Spool<uint64_t> spool;
  constexpr uint64_t kCount = 20000;
  for (uint64_t i = 0; i < kCount; ++i) spool.push(store, i * i);
  for (uint64_t i = kCount; i-- > 0;) ASSERT_EQ(spool[i], i * i);
  for (uint64_t i = 0; !spool.done(); ++i) ASSERT_EQ(spool.take(), i * i);
}

}  // namespace
}  // namespace ascemu::test
