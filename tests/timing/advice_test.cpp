#include "emu/timing/advice.h"

#include <gmock/gmock.h>

#include "tests/timing/timed_rig.h"

namespace ascemu::test {
namespace {

// Each test times a kernel with one known cause of slowness, and the same kernel with that mended.
class Advised : public testing::Test {
 protected:
  static void expect_advice(Limiter cause, const LaunchTiming& slow, const LaunchTiming& mended) {
    const std::vector<Advice> advice = advice_for(slow);
    ASSERT_FALSE(advice.empty());
    EXPECT_STREQ(name_of(advice.front().limiter), name_of(cause));
    const double gain = slow.cycles - mended.cycles;
    EXPECT_NEAR(advice.front().gain, gain, gain / 3);
    EXPECT_THAT(advice_for(mended), testing::Not(testing::Contains(testing::Field(&Advice::limiter, cause))));
  }

  static void compute(int64_t times, int64_t from = 0) {
    for (int64_t i = 0; i < times; ++i) issue(on_floats(LaneOp::Exp, 0x20000, from));
  }

  // Loads and computes tiles, in `buffers` buffers.
  LaunchTiming tiles(int buffers, bool barriers) {
    return rig_.time(CoreKind::AIV, kCores, [&] {
      for (int tile = 0; tile < 64; ++tile) {
        const int buffer = tile % buffers;
        if (!barriers && tile >= buffers) issue(WaitFlag{{Pipe::V, Pipe::MTE2, buffer}});
        copy_bytes(ub_at(buffer * 16_KiB), gm_ + this_block().block * 16_KiB, 16_KiB);
        barriers ? issue(BarrierAll{}) : hand_over(Pipe::MTE2, Pipe::V, buffer);
        compute(4, buffer * 16_KiB);
        barriers ? issue(BarrierAll{}) : issue(SetFlag{{Pipe::V, Pipe::MTE2, buffer}});
      }
      for (int buffer = 0; buffer < buffers && !barriers; ++buffer) issue(WaitFlag{{Pipe::V, Pipe::MTE2, buffer}});
    });
  }

  static constexpr uint32_t kCores = 48;
  TimedRig rig_;
  Ref gm_ = Rig::gm_ref(rig_.allocate(size_t{8} << 20));
};

TEST_F(Advised, ToUseIdleCores) {
  const auto on = [&](uint32_t blocks) { return rig_.time(CoreKind::AIV, blocks, [&] { compute(4800 / blocks); }); };
  expect_advice(Limiter::IdleCores, on(3), on(kCores));
}

TEST_F(Advised, ToShareTheWorkEvenly) {
  expect_advice(Limiter::UnevenCores,
                rig_.time(CoreKind::AIV, kCores, [] { compute(this_block().block == 5 ? 570 : 90); }),
                rig_.time(CoreKind::AIV, kCores, [] { compute(100); }));
}

TEST_F(Advised, ToUseTwoBuffers) { expect_advice(Limiter::PipesInTurn, tiles(1, false), tiles(2, false)); }

TEST_F(Advised, ToReplaceBarriersByFlags) { expect_advice(Limiter::FullBarrier, tiles(2, true), tiles(2, false)); }

TEST_F(Advised, ToCopyLongerRows) {
  const auto in_rows_of = [&](uint32_t bytes) {
    return rig_.time(CoreKind::AIV, kCores, [&] {
      for (uint32_t at = 0; at < 128_KiB; at += bytes)
        copy_bytes(ub_at(at), gm_ + (this_block().block * 128_KiB + at), bytes);
    });
  };
  expect_advice(Limiter::ShortCopies, in_rows_of(32), in_rows_of(32_KiB));
}

TEST_F(Advised, ToMoveOperandsIntoOtherBanks) {
  const auto adding = [&](int64_t second) {
    return rig_.time(CoreKind::AIV, kCores, [&] {
      for (int i = 0; i < 500; ++i) issue(on_floats(LaneOp::Add, 0x20000, 0, second));
    });
  };
  expect_advice(Limiter::BankConflicts, adding(0x4000), adding(0x4100));
}

TEST_F(Advised, ToLetTheCubeWorkATileAhead) {
  const auto with_lead = [&](int lead) {
    const LaunchInfo mixed{.kernel = "mixed", .blocks = 24, .cube_ratio = 1, .vector_ratio = 2, .mixed = true};
    return rig_.time(mixed, [&](CoreKind kind) {
      constexpr int kTiles = 32;
      const bool cube = kind == CoreKind::AIC;
      for (int tile = 0; tile < kTiles + (cube ? lead : 0); ++tile) {
        if (!cube || tile >= lead) issue(CrossWait{.id = cube ? 1U : 0U});
        if (tile >= kTiles) continue;
        for (int i = 0; cube && i < 4; ++i)
          copy_bytes(raw_ref(Space::L1, 0), gm_ + this_block().block * 128_KiB, 128_KiB);
        if (!cube) compute(32);
        issue(CrossSet{CrossMode::CubeAndVectors, cube ? Pipe::MTE2 : Pipe::V, cube ? 0U : 1U});
      }
    });
  };
  expect_advice(Limiter::CubeAndVectorInTurn, with_lead(1), with_lead(4));
}

TEST_F(Advised, NothingWhenOnePipeOfEveryCoreIsBusy) {
  EXPECT_THAT(advice_for(rig_.time(CoreKind::AIV, kCores, [] { compute(500); })), testing::IsEmpty());
}

}  // namespace
}  // namespace ascemu::test
